package io.rowtap.script;

import java.util.List;

/** {@code call}: reads a source, and runs its body for each row. */
record CallStatement(Element element, Operation operation, Statement.Block body, CallAnalysis.Role role)
        implements Statement {
    @Override
    public Flow run(Execution execution) {
        Item inputs = inputs(execution.items());
        if (role.onePass()) {
            execution.readInOnePass(this, inputs);
            return Flow.NEXT;
        }
        List<String> names = element.attribute("out", "output").stream().toList();
        execution.readRowByRow(
                this, inputs, row -> execution.items().within(row, names, () -> body.run(execution)) != Flow.BREAK);
        return Flow.NEXT;
    }

    @Override
    public void rehearse(Rehearsal rehearsal) {
        rehearsal.call(this, inputs(rehearsal.items()));
        rehearsal.items().within(new Item(), List.of(), () -> {
            body.rehearse(rehearsal);
            return true;
        });
    }

    private Item inputs(Items items) {
        return element.attribute("in", "input").map(items::named).orElseGet(items::defaultInputs);
    }
}
