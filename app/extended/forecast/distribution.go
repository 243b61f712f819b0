package forecast

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// relativeTolerance absorbs floating-point error in comparisons of quantities and probabilities.
const relativeTolerance = 1e-9

// Distribution is the gamma distribution of a total demand. Like real demand, it is non-negative and right-skewed.
type Distribution struct {
	Mean, Variance float64
	// IsInteger means that the demand is the gamma variate rounded to an integer.
	IsInteger bool
}

// isDegenerate reports whether the variance is too small to compute with.
func (d Distribution) isDegenerate() bool {
	return d.Mean <= 0 || d.Variance <= 1e-12*d.Mean*d.Mean
}

// limitVariance bounds the variance for the quantile at serviceFactor. Above the bound, the
// gamma's mass concentrates at zero, and a larger variance would give a lower quantile.
func (d Distribution) limitVariance(serviceFactor float64) Distribution {
	if limit := 1.5 * serviceFactor * d.Mean; limit > 0 {
		d.Variance = min(d.Variance, limit*limit)
	}
	return d
}

// GetQuantile returns the stock that covers the demand with probability level.
func (d Distribution) GetQuantile(level float64) float64 {
	return d.getQuantileAt(GetServiceFactor(level))
}

// getQuantileAt applies the Wilson–Hilferty approximation to the normal quantile serviceFactor.
func (d Distribution) getQuantileAt(serviceFactor float64) float64 {
	quantile := d.Mean
	if !d.isDegenerate() {
		variation := math.Sqrt(d.limitVariance(serviceFactor).Variance) / d.Mean
		cubeRoot := max(0, 1-variation*variation/9+serviceFactor*variation/3)
		quantile *= cubeRoot * cubeRoot * cubeRoot
	}
	if !d.IsInteger || d.Mean <= 0 {
		return quantile
	}
	if serviceFactor >= 0 {
		// With a reorder point of zero, an item with a low demand would never be restocked.
		quantile = max(quantile, 1)
	}
	return math.Round(quantile)
}

// RoundQuantity rounds quantity to an integer if the demand is an integer.
func (d Distribution) RoundQuantity(quantity float64) float64 {
	if d.IsInteger {
		return math.Round(quantity)
	}
	return quantity
}

// GetProbability returns the probability that the demand is at most stock.
func (d Distribution) GetProbability(stock float64) float64 {
	if d.IsInteger {
		stock = math.Floor(stock+relativeTolerance) + 0.5
	}
	switch {
	case d.isDegenerate() && d.Mean <= stock+relativeTolerance*max(stock, 1):
		return 1
	case d.isDegenerate() || stock <= 0:
		return 0
	}
	return min(1, mathext.GammaIncReg(d.Mean*d.Mean/d.Variance, stock*d.Mean/d.Variance))
}

// GetExpectedShortfall returns the expected demand in excess of stock.
func (d Distribution) GetExpectedShortfall(stock float64) float64 {
	if d.isDegenerate() || stock <= 0 {
		return max(0, d.Mean-stock)
	}
	shape, scaledStock := d.Mean*d.Mean/d.Variance, stock*d.Mean/d.Variance
	return max(0, d.Mean*(1-mathext.GammaIncReg(shape+1, scaledStock))-stock*(1-mathext.GammaIncReg(shape, scaledStock)))
}

// MixtureComponent is the demand in one case of several, such as one lead time.
type MixtureComponent struct {
	Distribution
	// Weight is the probability of the case.
	Weight float64
	// Offset is a known quantity that adds to the distribution's.
	Offset float64
}

// GetMixtureQuantile returns the stock that covers the demand with probability level. The weights sum to 1.
// Merging the components into one variance would understate the risk of a rare long lead time.
func GetMixtureQuantile(components []MixtureComponent, level float64) float64 {
	serviceFactor := GetServiceFactor(level)
	low, high := math.Inf(1), math.Inf(-1)
	for _, component := range components {
		quantile := component.getQuantileAt(serviceFactor) + component.Offset
		low, high = min(low, quantile), max(high, quantile)
	}
	// The result lies between the quantiles of the components.
	for high-low > 1e-7*high {
		middle := (low + high) / 2
		if middle == low || middle == high {
			break
		}
		var probability float64
		for _, component := range components {
			probability += component.Weight * component.limitVariance(serviceFactor).GetProbability(middle-component.Offset)
		}
		if probability >= level-relativeTolerance {
			high = middle
		} else {
			low = middle
		}
	}
	if len(components) > 1 {
		return components[0].RoundQuantity(high)
	}
	return high
}
