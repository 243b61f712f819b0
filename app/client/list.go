package main

import (
	"cmp"
	"context"
	"encoding/json/v2"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	"inventory-mcp/app/hostio"
)

// printListing prints the server's tools, resources and prompts. It asks only for what the server says that it has.
func printListing(ctx context.Context, session *client.Client, server *mcp.InitializeResult) error {
	for _, section := range []struct {
		title     string
		isOffered bool
		print     func(context.Context, *client.Client) error
	}{
		{"Tools", server.Capabilities.Tools != nil, printTools},
		{"Resources", server.Capabilities.Resources != nil, printResources},
		{"Prompts", server.Capabilities.Prompts != nil, printPrompts},
	} {
		if !section.isOffered {
			hostio.PrintLine("\n%s: none.", section.title)
			continue
		}
		hostio.PrintLine("\n%s:", section.title)
		if err := section.print(ctx, session); err != nil {
			return err
		}
	}
	return nil
}

func printTools(ctx context.Context, session *client.Client) error {
	listed, err := session.ListTools(ctx, mcp.ListToolsRequest{})
	if err != nil {
		return err
	}
	totalBytes := 0
	for _, tool := range listed.Tools {
		// A host sends these three to the model. The other parts of a tool stay in the host.
		definition, err := json.Marshal(struct {
			Name        string              `json:"name"`
			Description string              `json:"description"`
			InputSchema mcp.ToolInputSchema `json:"inputSchema"`
		}{tool.Name, tool.Description, tool.InputSchema})
		if err != nil {
			return err
		}
		var schema jsonschema.Schema
		if err := hostio.ConvertJSON(tool.InputSchema, &schema); err != nil {
			return err
		}
		totalBytes += len(definition)
		hostio.PrintLine("\n  %s, %d bytes [%s]\n  %s", tool.Name, len(definition), formatHints(tool.Annotations), tool.Description)
		for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
			property := schema.Properties[name]
			printArgument(name, hostio.ListTypes(property), slices.Contains(schema.Required, name), property.Description)
		}
	}
	hostio.PrintLine("\n  These definitions add %d bytes to every request that a model is sent.", totalBytes)
	return nil
}

func printArgument(name string, types []string, isRequired bool, description string) {
	necessity := "optional"
	if isRequired {
		necessity = "required"
	}
	hostio.PrintLine("    %s", strings.TrimSpace(name+" ("+strings.Join(append(types, necessity), ", ")+") "+description))
}

func printResources(ctx context.Context, session *client.Client) error {
	listed, err := session.ListResources(ctx, mcp.ListResourcesRequest{})
	if err != nil {
		return err
	}
	for _, resource := range listed.Resources {
		hostio.PrintLine("  %s  %s", resource.URI, cmp.Or(resource.Description, resource.Name))
	}
	// Templates are optional, so a server may refuse this request.
	if templates, err := session.ListResourceTemplates(ctx, mcp.ListResourceTemplatesRequest{}); err == nil {
		for _, template := range templates.ResourceTemplates {
			if template.URITemplate != nil {
				hostio.PrintLine("  %s  %s", template.URITemplate.Raw(), cmp.Or(template.Description, template.Name))
			}
		}
	}
	return nil
}

func printPrompts(ctx context.Context, session *client.Client) error {
	listed, err := session.ListPrompts(ctx, mcp.ListPromptsRequest{})
	if err != nil {
		return err
	}
	for _, prompt := range listed.Prompts {
		hostio.PrintLine("  %s", strings.TrimSpace(prompt.Name+"  "+prompt.Description))
		for _, argument := range prompt.Arguments {
			printArgument(argument.Name, nil, argument.Required, argument.Description)
		}
	}
	return nil
}

// formatHints describes a tool's annotations. An omitted hint has the default that MCP specifies.
func formatHints(a mcp.ToolAnnotation) string {
	formatHint := func(hint *bool, defaultValue bool, trueText, falseText string) string {
		if hint == nil && defaultValue || hint != nil && *hint {
			return trueText
		}
		return falseText
	}
	return strings.Join([]string{
		formatHint(a.ReadOnlyHint, false, "read-only", "writes"),
		formatHint(a.DestructiveHint, true, "destructive", "non-destructive"),
		formatHint(a.IdempotentHint, false, "idempotent", "not idempotent"),
		formatHint(a.OpenWorldHint, true, "open-world", "closed-world"),
	}, ", ")
}
