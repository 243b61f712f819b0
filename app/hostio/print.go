package hostio

import (
	"encoding/base64"
	"encoding/json/v2"
	"fmt"
	"strings"
	"unicode"

	"github.com/mark3labs/mcp-go/mcp"
)

// PrintLine prints one line to standard output. A server's text cannot send escape sequences through it.
func PrintLine(format string, args ...any) {
	fmt.Println(ReplaceControlChars(fmt.Sprintf(format, args...)))
}

// ReplaceControlChars replaces control characters, except newline and tab, with U+FFFD.
func ReplaceControlChars(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

// FormatResult returns the content of a tool's result, one part on each line, or else its structured content.
func FormatResult(result *mcp.CallToolResult) string {
	var parts []string
	for _, content := range result.Content {
		parts = append(parts, FormatContent(content))
	}
	if len(parts) == 0 && result.StructuredContent != nil {
		return formatJSON(result.StructuredContent)
	}
	return strings.Join(parts, "\n")
}

// FormatContent returns text as it is, and a short description of anything else.
func FormatContent(content mcp.Content) string {
	switch content := content.(type) {
	case mcp.TextContent:
		return content.Text
	case mcp.ImageContent:
		return describeBinary("image", content.MIMEType, content.Data)
	case mcp.AudioContent:
		return describeBinary("audio", content.MIMEType, content.Data)
	case mcp.ResourceLink:
		return fmt.Sprintf("[link to the resource %s: %s]", content.Name, content.URI)
	case mcp.EmbeddedResource:
		return FormatResource(content.Resource)
	}
	return formatJSON(content)
}

// FormatResource is FormatContent for the contents of a resource.
func FormatResource(contents mcp.ResourceContents) string {
	switch contents := contents.(type) {
	case mcp.TextResourceContents:
		return contents.Text
	case mcp.BlobResourceContents:
		return describeBinary(contents.URI, contents.MIMEType, contents.Blob)
	}
	return formatJSON(contents)
}

func describeBinary(label, mediaType, base64Data string) string {
	return fmt.Sprintf("[%s: %s, %d bytes]", label, mediaType, base64.RawStdEncoding.DecodedLen(len(strings.TrimRight(base64Data, "="))))
}

func formatJSON(value any) string {
	encoded, err := json.Marshal(value, json.Deterministic(true))
	if err != nil {
		return fmt.Sprint(value)
	}
	return string(encoded)
}
