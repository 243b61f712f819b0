package cli

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// newParentCommand returns a command that only groups children, and shows the first example of each.
func newParentCommand(name, short string, children ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use: name, Short: short, Args: validateSubcommand, SuggestionsMinimumDistance: 2,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	var examples []string
	for _, child := range children {
		first, _, _ := strings.Cut(child.Example, "\n")
		examples = append(examples, first)
	}
	cmd.Example = strings.Join(examples, "\n")
	cmd.AddCommand(children...)
	return cmd
}

func validateSubcommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if suggestions := cmd.SuggestionsFor(args[0]); len(suggestions) > 0 {
		return newUsageError("there is no command %q. Did you mean %s?", args[0], strings.Join(suggestions, " or "))
	}
	return newUsageError("there is no command %q", args[0])
}

// validateArguments checks the arguments against the command's Use line, such as "stock [ITEM]".
func validateArguments(cmd *cobra.Command, args []string) error {
	names := strings.Fields(cmd.Use)[1:]
	required := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name[0] == '[' })
	switch {
	case len(args) < len(required):
		return newUsageError("missing %s", strings.Join(required[len(args):], " "))
	case len(args) > len(names) && len(names) == 0:
		return newUsageError("%q was not expected", args[0])
	case len(args) > len(names):
		return newUsageError("too many arguments. Put a name with spaces in quotes")
	}
	return nil
}

// bindFlag returns a flag function that stores the parsed text in target.
func bindFlag[T any](target *T, parse func(string) (T, error)) func(string) error {
	return func(text string) (err error) {
		*target, err = parse(text)
		return err
	}
}

// bindOptionalFlag is bindFlag for a value that stays nil unless the flag is given.
func bindOptionalFlag[T any](target **T, parse func(string) (T, error)) func(string) error {
	return func(text string) error {
		*target = new(T)
		return bindFlag(*target, parse)(text)
	}
}

func parseInteger(text string) (int, error) {
	number, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil {
		return 0, fmt.Errorf("%q is not a whole number", text)
	}
	return number, nil
}

// hasLocalFlag reports whether a flag was given, other than the shared ones.
func hasLocalFlag(cmd *cobra.Command) (given bool) {
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) { given = given || flag.Changed })
	return given
}

var negativeNumber = regexp.MustCompile(`^-[.,]?[0-9]`)

// escapeNegativeNumbers moves the arguments behind "--" if one is a negative number, which would be taken for a flag.
func escapeNegativeNumbers(root *cobra.Command, args []string) []string {
	cmd, rest, err := root.Find(args)
	if err != nil || !slices.ContainsFunc(rest, negativeNumber.MatchString) {
		return args
	}
	var flags, positional []string
	for i := 0; i < len(rest); i++ {
		switch arg := rest[i]; {
		case arg == "--":
			positional, i = append(positional, rest[i+1:]...), len(rest)
		case arg == "-" || !strings.HasPrefix(arg, "-") || negativeNumber.MatchString(arg):
			positional = append(positional, arg)
		case !takesValue(cmd, arg):
			flags = append(flags, arg)
		case i+1 == len(rest):
			return slices.Concat(strings.Fields(cmd.CommandPath())[1:], []string{arg}) // Cobra reports the missing value.
		default:
			flags, i = append(flags, arg, rest[i+1]), i+1
		}
	}
	return slices.Concat(strings.Fields(cmd.CommandPath())[1:], flags, []string{"--"}, positional)
}

func takesValue(cmd *cobra.Command, arg string) bool {
	flag := cmd.Flag(strings.TrimPrefix(arg, "--"))
	return flag != nil && flag.NoOptDefVal == ""
}

// usageError is an invalid command line, as opposed to a request that a service refuses.
type usageError struct{ error }

func newUsageError(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }
