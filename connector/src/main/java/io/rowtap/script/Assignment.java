package io.rowtap.script;

import io.rowtap.text.Interpolation;

/** {@code set}. */
record Assignment(Interpolation name, Interpolation value) implements Statement {
    @Override
    public Flow run(Execution execution) {
        execution.set(name.evaluate(execution).toString(), value.evaluate(execution));
        return Flow.NEXT;
    }

    @Override
    public void rehearse(Rehearsal rehearsal) {
        rehearsal.attempt(this);
    }
}
