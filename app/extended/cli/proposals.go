package cli

import (
	"context"

	"github.com/spf13/cobra"

	"inventory-mcp/app/extended/approval"
	"inventory-mcp/app/extended/cli/render"
	"inventory-mcp/app/extended/cli/terminal"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/sqlite"
)

func (p *program) newProposalsCommand() *cobra.Command {
	return newParentCommand("proposals", "Approve or reject what an AI has proposed", p.newProposalsListCommand(), p.newApproveCommand(), p.newRejectCommand())
}

func (p *program) newProposalsListCommand() *cobra.Command {
	var status string
	var limit uint16
	cmd := &cobra.Command{
		Use: "list", Short: "List the pending proposals, each with its effect", Args: validateArguments,
		Example: "  inventory-mcp proposals list\n  inventory-mcp proposals list --status all --limit 20",
		RunE: func(cmd *cobra.Command, _ []string) error {
			if limit == 0 {
				return newUsageError("--limit must be at least 1")
			}
			statusFilter := domain.ProposalStatus(status)
			if status == "all" {
				statusFilter = ""
			}
			return runCommand(p, cmd, sqlite.ReadOnly, func(ctx context.Context, s *openLedger) ([]approval.Review, error) {
				return s.Approval.ListReviews(ctx, statusFilter, int(limit))
			}, func(out *terminal.Writer, reviews []approval.Review) {
				render.PrintProposals(out, statusFilter, reviews)
			})
		},
	}
	cmd.Flags().StringVar(&status, "status", string(domain.ProposalPending), "the `STATUS` to list: pending, approved, rejected, withdrawn or all")
	cmd.Flags().Uint16Var(&limit, "limit", domain.MaxPendingProposals, "list the newest `N`")
	return cmd
}

func (p *program) newApproveCommand() *cobra.Command {
	var force bool
	var leftOutNumbers []int
	cmd := &cobra.Command{
		Use: "approve ID", Short: "Apply a proposal, whole or with some lines left out", Args: validateArguments,
		Example: "  inventory-mcp proposals approve 3\n  inventory-mcp proposals approve 4 --leave-out 2,5",
		RunE: func(cmd *cobra.Command, args []string) error {
			return runCommandWithID(p, cmd, args[0], func(ctx context.Context, s *openLedger, id int64) (approval.Decision, error) {
				return s.Approval.ApproveProposal(ctx, id, force, leftOutNumbers...)
			}, render.PrintDecision)
		},
	}
	cmd.Flags().BoolVar(&force, "force", false, forceUsage)
	cmd.Flags().IntSliceVar(&leftOutNumbers, "leave-out", nil, "the `LINES` to leave out, numbered as in \"proposals list\"")
	return cmd
}

func (p *program) newRejectCommand() *cobra.Command {
	return &cobra.Command{
		Use: "reject ID", Short: "Close a proposal without applying it", Args: validateArguments,
		Example: "  inventory-mcp proposals reject 3",
		RunE: func(cmd *cobra.Command, args []string) error {
			return runCommandWithID(p, cmd, args[0], func(ctx context.Context, s *openLedger, id int64) (approval.Decision, error) {
				return s.Approval.RejectProposal(ctx, id)
			}, render.PrintDecision)
		},
	}
}
