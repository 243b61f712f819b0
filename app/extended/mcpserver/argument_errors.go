package mcpserver

import (
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/toolschema"
)

// convertArgumentErrors returns one error with a line for each invalid argument, and the code of the first.
func convertArgumentErrors(invalid toolschema.ArgumentErrors) *domain.Error {
	lines := make([]i18n.Message, len(invalid))
	for index, err := range invalid {
		lines[index] = describeArgumentError(err)
	}
	return &domain.Error{Code: invalid[0].GetCode(), Message: i18n.Join(lines, "\n")}
}

func describeArgumentError(err *toolschema.ArgumentError) i18n.Message {
	subject, allowed := i18n.NewMessage("tool.argument", err.Path), i18n.Join(err.Allowed, ", ")
	if err.Label != "" { // The label tags of this package are catalog keys.
		subject = i18n.NewMessage(err.Label)
	}
	switch {
	case err.Rule == toolschema.RuleRequired:
		return i18n.NewMessage("tool.missing_argument", err.Path)
	case err.Rule == toolschema.RuleUnknown:
		return i18n.NewMessage("tool.unknown_argument", err.Path, allowed)
	case err.Path == "":
		return i18n.NewMessage("tool.arguments_not_object", allowed)
	case err.Rule == toolschema.RuleMaxLength:
		return i18n.NewMessage("tool.rule_max_length", subject, err.MaxLength)
	case err.Rule == toolschema.RuleEnum:
		return i18n.NewMessage("tool.rule_enum", subject, allowed)
	case err.Rule == toolschema.RuleFormat:
		return i18n.NewMessage("tool.rule_format", subject, err.Cause)
	}
	return i18n.NewMessage("tool.rule_"+string(err.Rule), subject)
}
