//go:build unix

package lessons

import (
	"regexp"
	"slices"
	"strings"
)

// A block is fenced text, with the comment on the line before it: <!-- directive file -->.
var codeBlockPattern = regexp.MustCompile("(?ms)^(?:<!-- (\\w+) ?(\\S*) -->\n)?```(\\w*)\n(.*?)^```$")

const inputPrompt = "> "

type block struct{ directive, file, language, body string }

// rewriteBlocks gives each block of a page the body that current returns for it.
func rewriteBlocks(page string, current func(block) string) string {
	return codeBlockPattern.ReplaceAllStringFunc(page, func(text string) string {
		parts := codeBlockPattern.FindStringSubmatch(text)
		b := block{parts[1], parts[2], parts[3], parts[4]}
		return strings.TrimSuffix(text, b.body+"```") + current(b) + "```"
	})
}

// step is a command and the output shown under it. Output that opens a block has no command.
type step struct{ command, documented string }

// listTypedLines returns the lines that the reader types at the command's prompt.
func (s step) listTypedLines() (lines []string) {
	for line := range strings.Lines(s.documented) {
		if typed, found := strings.CutPrefix(line, inputPrompt); found {
			lines = append(lines, typed)
		}
	}
	return lines
}

// insertTypedLines puts each typed line after its prompt in output, as a terminal echoes it.
func insertTypedLines(output string, typedLines []string) (text string) {
	for _, line := range typedLines {
		before, after, found := strings.Cut(output, "\n"+inputPrompt)
		if !found {
			break
		}
		text, output = text+before+"\n"+inputPrompt+line, after
	}
	return text + output
}

func parseSteps(body string) (all []step) {
	for line := range strings.Lines(body) {
		if command, found := strings.CutPrefix(line, "$ "); found {
			all = append(all, step{command: strings.TrimSpace(command)})
			continue
		}
		if len(all) == 0 {
			all = append(all, step{})
		}
		all[len(all)-1].documented += line
	}
	return all
}

var (
	// These differ from run to run: a time of day, a session, a pseudonym, and a duration.
	variableTextPattern = regexp.MustCompile(`\d{4}[-/]\d\d[-/]\d\d \d\d:\d\d(:\d\d)?|` + sessionIDPattern.String() +
		`|\b[0-9a-f]{12}\b|\b\d+\.\d+s\b|\(cached\)|\b\d+\.\d\d +\{`)
	sessionIDPattern  = regexp.MustCompile(`sessionId=(\w{26})`)
	tokenPattern      = regexp.MustCompile(`(imcp_\w{26})`)
	whitespacePattern = regexp.MustCompile(`[ \t]+`)
)

// matchesOutput reports whether a page's text stands for real output. A … is any text, and alone on a line any lines.
func matchesOutput(documented, output string) bool {
	maskVariableText := func(text string) string {
		return whitespacePattern.ReplaceAllString(variableTextPattern.ReplaceAllString(text, "#"), " ")
	}
	pattern := ""
	for line := range strings.Lines(maskVariableText(documented)) {
		if strings.TrimSpace(line) == "…" {
			pattern += `(?:.*\n)*`
		} else {
			pattern += strings.ReplaceAll(regexp.QuoteMeta(line), "…", ".*")
		}
	}
	return regexp.MustCompile(`\A` + pattern + `\z`).MatchString(maskVariableText(output))
}

// trimLineEnds ends every line with a bare newline, and drops blank lines at the end.
func trimLineEnds(output string) (text string) {
	for line := range strings.Lines(strings.TrimRight(output, " \t\r\n")) {
		text += strings.TrimRight(line, " \t\r\n") + "\n"
	}
	return text
}

// findExcerpt finds a quotation again by its first and last lines, and returns the source that now lies between them.
func findExcerpt(source, quoted string) (text string, found bool) {
	expected := slices.Collect(strings.Lines(quoted))
	lines := slices.Collect(strings.Lines(source))
	first := slices.IndexFunc(lines, func(line string) bool { return strings.TrimLeft(line, "\t") == expected[0] })
	if first < 0 {
		return "", false
	}
	indent := strings.TrimSuffix(lines[first], expected[0])
	last := expected[len(expected)-1]
	remainingMatches := strings.Count("\n"+strings.ReplaceAll(quoted, "\n", "\n\n"), "\n"+last)
	for _, line := range lines[first:] {
		line = strings.TrimPrefix(line, indent)
		if text += line; line == last {
			if remainingMatches--; remainingMatches == 0 {
				return text, true
			}
		}
	}
	return "", false
}

// splitDiff gives the text that a diff finds, and the text that it leaves.
func splitDiff(diff string) (before, after string) {
	for line := range strings.Lines(diff) {
		if line[0] != '+' {
			before += line[1:]
		}
		if line[0] != '-' {
			after += line[1:]
		}
	}
	return before, after
}
