package io.tidewatch.cli;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "completion",
        description = "Prints a script that completes commands and flags in bash and zsh.",
        footer = "%nExample: source <(tidewatch completion)")
final class CompletionCommand implements Runnable {
    @Spec
    @Nullable
    CommandSpec command;

    @Override
    public void run() {
        CommandSpec root = requireNonNull(command).root();
        root.commandLine().getOut().println(AutoComplete.bash(root.name(), root.commandLine()));
    }
}
