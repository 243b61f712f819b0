package replenishment

import "context"

// DemoReport answers "will everything last, and what must I order?", and compares the methods on one item.
type DemoReport struct {
	Coverage []Coverage `json:"coverage"`
	Plan     Plan       `json:"plan"`
	Methods  struct {
		Textbook ReorderRecommendation `json:"textbook"`
		Forecast ReorderRecommendation `json:"forecast"`
	} `json:"flour"`
	// Replay is for the same item as Methods.
	Replay Comparison `json:"replay"`
}

// GetDemoReport returns every item's coverage through until, the plan, and the comparison for the item with name.
func (s *Service) GetDemoReport(ctx context.Context, name, until string) (report DemoReport, err error) {
	lines, err := s.ListPlanLines(ctx)
	if err != nil {
		return report, err
	}
	report.Coverage = make([]Coverage, len(lines))
	for index, line := range lines {
		if report.Coverage[index], err = s.GetCoverage(ctx, line.Item.Ref(), until); err != nil {
			return report, err
		}
	}
	if report.Plan, err = s.GetPlan(ctx, ""); err != nil {
		return report, err
	}
	if report.Methods.Textbook, err = s.GetReorderPoint(ctx, name, ReorderOptions{Method: MethodTextbook}); err != nil {
		return report, err
	}
	if report.Methods.Forecast, err = s.GetReorderPoint(ctx, name, ReorderOptions{}); err != nil {
		return report, err
	}
	report.Replay, err = s.ComparePolicies(ctx, name, PolicyOverrides{})
	return report, err
}
