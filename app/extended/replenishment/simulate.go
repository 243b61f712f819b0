package replenishment

import (
	"cmp"
	"context"
	"math"
	"slices"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/forecast"
	"inventory-mcp/app/extended/stock"
)

// The size of a simulation, and the share of late deliveries that it assumes if the lead time does not vary.
const (
	DefaultCycles    = 10_000
	MaxCycles        = 1_000_000
	DefaultLateShare = 0.2
)

var simulatedLevels = []domain.Decimal{500_000, 800_000, 900_000, 950_000, 980_000, 990_000}

// SimulateOptions configures a simulation. The zero value is valid.
type SimulateOptions struct {
	PolicyOverrides
	// Cycles is DefaultCycles if zero.
	Cycles int
	Seed   uint64
	// LateShare is the share of deliveries that take a day more. If nil, measured
	// lead times are used if they vary, and DefaultLateShare if not.
	LateShare *float64
}

// Simulation is the risk of a shortage during the lead time, under the textbook's
// assumptions of independent, normally distributed days and a continuous review.
type Simulation struct {
	DataBasis
	Cycles       int              `json:"cycles"`
	Seed         uint64           `json:"seed"`
	DailyMean    domain.Statistic `json:"daily_mean"`
	DailyStdDev  domain.Statistic `json:"daily_stddev"`
	LeadTimeDays int              `json:"lead_time_days"`
	VaryingLead  []LeadShare      `json:"varying_lead_time"`
	LeadMeasured bool             `json:"lead_time_measured"`
	ServiceLevel domain.Decimal   `json:"service_level"`
	Levels       []Risk           `json:"levels"`
}

// LeadShare is the share of deliveries that take Days open days.
type LeadShare struct {
	Days  int              `json:"days"`
	Share domain.Statistic `json:"share"`
}

// Risk is the share of cycles with a shortage at one service level.
type Risk struct {
	ServiceLevel  domain.Decimal   `json:"service_level"`
	ServiceFactor domain.Statistic `json:"service_factor"`
	// ReorderPoint is the textbook's for the fixed lead time, and is tested on both lead times.
	ReorderPoint domain.Statistic `json:"reorder_point"`
	RiskFixed    domain.Statistic `json:"risk_fixed"`
	RiskVarying  domain.Statistic `json:"risk_varying"`
	// CorrectedPoint is the textbook's for the varying lead time.
	CorrectedPoint domain.Statistic `json:"corrected_point"`
	RiskCorrected  domain.Statistic `json:"risk_corrected"`
	// MixturePoint treats each lead time as a component of a mixture, as the forecast does.
	MixturePoint domain.Statistic `json:"mixture_point"`
	RiskMixture  domain.Statistic `json:"risk_mixture"`
}

func (o SimulateOptions) validateRanges() error {
	if o.Cycles < 0 || o.Cycles > MaxCycles {
		return domain.NewInputError("advice.cycles_out_of_range", o.Cycles)
	}
	if share := o.LateShare; share != nil && (math.IsNaN(*share) || *share < 0 || *share > 1) {
		return domain.NewInputError("advice.late_share_out_of_range", *share)
	}
	return o.PolicyOverrides.validateRanges()
}

// SimulateItem draws order cycles for the item with name. The result is deterministic for a given seed.
// It may return an error with the code of MissingHistory or MissingLeadTime.
func (s *Service) SimulateItem(ctx context.Context, name string, options SimulateOptions) (Simulation, error) {
	if err := options.validateRanges(); err != nil {
		return Simulation{}, err
	}
	return stock.Query(ctx, s.stock, newProjectionQuery(name, stock.DefaultWindow, options.simulateCycles))
}

// SimulateAllItems is SimulateItem for every item that is not archived.
func (s *Service) SimulateAllItems(ctx context.Context, options SimulateOptions) (BatchResult[Simulation], error) {
	if err := options.validateRanges(); err != nil {
		return BatchResult[Simulation]{}, err
	}
	return s.evaluateAllItems(ctx, stock.DefaultWindow, options.simulateCycles)
}

func (o SimulateOptions) simulateCycles(projection *stock.Projection) (Simulation, error) {
	advisor := o.newAdvisor(projection)
	dailyUse, hasHistory := advisor.History.SummarizeUse(stock.DefaultWindow)
	if missingInputs := listMissingInputs(hasHistory, advisor.LeadTime.IsKnown()); missingInputs != nil {
		return Simulation{}, missingInputs[0].newError(advisor.Item)
	}
	leadTimes := advisor.LeadTime.Distribution
	leadDays := leadTimes.GetMedian()
	simulation := Simulation{
		DataBasis: advisor.getDataBasis(), Cycles: cmp.Or(o.Cycles, DefaultCycles), Seed: o.Seed,
		DailyMean: domain.Statistic(dailyUse.Mean), DailyStdDev: domain.Statistic(dailyUse.StdDev),
		LeadTimeDays: leadDays, LeadMeasured: len(leadTimes) > 1 && o.LateShare == nil, ServiceLevel: advisor.getServiceLevel(),
	}
	if !simulation.LeadMeasured {
		leadTimes = forecast.NewDelayedLeadTimes(leadDays, *cmp.Or(o.LateShare, new(DefaultLateShare)))
	}
	for _, leadTime := range leadTimes {
		simulation.VaryingLead = append(simulation.VaryingLead, LeadShare{leadTime.Days, domain.Statistic(leadTime.Share)})
	}
	fixedCycles := forecast.SimulateCycles(dailyUse, forecast.NewFixedLeadTime(leadDays), simulation.Cycles, o.Seed)
	varyingCycles := forecast.SimulateCycles(dailyUse, leadTimes, simulation.Cycles, o.Seed)
	levels := append(slices.Clone(simulatedLevels), simulation.ServiceLevel)
	slices.Sort(levels)
	for _, level := range slices.Compact(levels) {
		serviceFactor := forecast.GetServiceFactor(level.Float())
		fixedPoint := dailyUse.GetTextbookReorderPoint(float64(leadDays), 0, serviceFactor)
		correctedPoint := dailyUse.GetTextbookReorderPoint(leadTimes.GetMean(), leadTimes.GetStdDev(), serviceFactor)
		mixturePoint := dailyUse.GetMixtureReorderPoint(leadTimes, level.Float())
		simulation.Levels = append(simulation.Levels, Risk{
			ServiceLevel: level, ServiceFactor: domain.Statistic(serviceFactor), ReorderPoint: domain.Statistic(fixedPoint),
			RiskFixed: domain.Statistic(fixedCycles.GetShortageRisk(fixedPoint)), RiskVarying: domain.Statistic(varyingCycles.GetShortageRisk(fixedPoint)),
			CorrectedPoint: domain.Statistic(correctedPoint), RiskCorrected: domain.Statistic(varyingCycles.GetShortageRisk(correctedPoint)),
			MixturePoint: domain.Statistic(mixturePoint), RiskMixture: domain.Statistic(varyingCycles.GetShortageRisk(mixturePoint)),
		})
	}
	return simulation, nil
}
