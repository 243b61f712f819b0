package replenishment

import (
	"context"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/forecast"
	"inventory-mcp/app/extended/stock"
)

// Score compares the forecast with the textbook method.
type Score = forecast.Score

// ScoreForecast scores both methods on every item whose use is recorded. It returns
// an error with the code of MissingHistory if no item has enough history.
func (s *Service) ScoreForecast(ctx context.Context) (Score, error) {
	scorecards, err := s.evaluateAllItems(ctx, stock.MaxWindow, func(projection *stock.Projection) (scorecard forecast.Scorecard, _ error) {
		if !projection.History.IsInferred {
			scorecard.AddHistory(advisor{projection}.appendObservations(nil))
		}
		return scorecard, nil
	})
	var total forecast.Scorecard
	for index := range scorecards.Results {
		total.AddScorecard(&scorecards.Results[index])
	}
	score := total.GetScore()
	if err == nil && score.Items == 0 {
		err = domain.NewNoAnswer(string(MissingHistory), "advice.score_needs_history", forecast.MinScoredDayCount)
	}
	return score, err
}
