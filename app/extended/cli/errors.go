package cli

import (
	"context"
	"errors"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/ledger"
)

const (
	exitFailure     = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// reportError prints err with a hint, and returns the exit code.
func (p *program) reportError(cmd *cobra.Command, err error) int {
	switch {
	case err == nil:
		return 0
	case errors.Is(err, syscall.EPIPE): // The reader, such as head, closed the pipe.
		return exitFailure
	case errors.Is(err, context.Canceled):
		p.stderr.PrintLine("Interrupted. No write was left incomplete.")
		return exitInterrupted
	}
	p.stderr.PrintLines("Error: " + formatError(p.stderr.Printer, err))
	if noAnswer, ok := domain.AsNoAnswer(err); ok && len(noAnswer.Suggestions) > 0 {
		p.stderr.PrintLine(`Did you mean "%s"?`, strings.Join(noAnswer.Suggestions, `" or "`))
	}
	if domain.GetCode(err) == ledger.CodeBelowZero {
		p.stderr.PrintLine("Nothing was recorded. Enter the missing delivery or a count first, or add --force to record it anyway.")
	}
	if errors.As(err, new(usageError)) {
		p.stderr.PrintLine("Usage: %s", formatUsage(cmd))
		p.stderr.PrintLine(`"%s --help" has examples.`, cmd.CommandPath())
		return exitUsage
	}
	return exitFailure
}

func formatUsage(cmd *cobra.Command) string {
	switch {
	case !cmd.HasParent():
		return cmd.Name() + " COMMAND [flags]"
	case !cmd.HasSubCommands():
		return cmd.UseLine()
	}
	var names []string
	for _, child := range cmd.Commands() {
		names = append(names, child.Name())
	}
	return cmd.CommandPath() + " " + strings.Join(names, "|") + " [flags]"
}

// formatError localizes each of the joined errors in err.
func formatError(printer *i18n.Printer, err error) string {
	if joined, ok := err.(interface{ Unwrap() []error }); ok { //nolint:errorlint // Only the outermost error is split.
		var lines []string
		for _, part := range joined.Unwrap() {
			lines = append(lines, formatError(printer, part))
		}
		return strings.Join(lines, "\n")
	}
	if printer.GetLanguage() == i18n.LanguageEnglish {
		return err.Error()
	}
	return printer.FormatValue(err)
}
