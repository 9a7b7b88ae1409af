package io.rowtap.rsd.run;

import io.rowtap.rsd.syntax.Element;
import java.util.List;
import java.util.function.Consumer;

/** A compiled keyword. */
interface Statement {
    enum Flow {
        NEXT,
        BREAK,
        CONTINUE
    }

    Flow run(Execution execution);

    /** Does what can be done without a response and whatever the conditions: see {@link DryRun}. */
    default void rehearse(DryRun rehearsal) {}

    /** A statement without a body, which never leaves a loop. */
    record Simple(Consumer<Execution> effect, Consumer<DryRun> rehearsed) implements Statement {
        @Override
        public Flow run(Execution execution) {
            effect.accept(execution);
            return Flow.NEXT;
        }

        @Override
        public void rehearse(DryRun rehearsal) {
            rehearsed.accept(rehearsal);
        }
    }

    /** Statements in order. */
    record Block(List<Located> statements) implements Statement {
        @Override
        public Flow run(Execution execution) {
            for (Located statement : statements) {
                Flow flow = statement.run(execution);
                if (flow != Flow.NEXT) {
                    return flow;
                }
            }
            return Flow.NEXT;
        }

        @Override
        public void rehearse(DryRun rehearsal) {
            statements.forEach(located -> located.statement.rehearse(rehearsal));
        }
    }

    /** A statement that counts against the script's budget and fails with its line. */
    record Located(Element element, Statement statement) {
        Flow run(Execution execution) {
            if (execution.isInterrupted()) {
                return Flow.BREAK;
            }
            execution.read.step(element);
            return element.located(() -> statement.run(execution));
        }
    }
}
