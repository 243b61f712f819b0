package replenishment_test

import (
	"encoding/json/v2"
	"fmt"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"inventory-mcp/app/extended/catalog"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/app/extended/purchasing"
	"inventory-mcp/app/extended/replenishment"
	"inventory-mcp/tests/ledgertest"
)

func TestPlanGroupsOrdersBySupplier(t *testing.T) {
	shop := newBakery(t)
	plan := getPlan(t, shop)
	var orders []string
	for _, line := range plan.Orders {
		orders = append(orders, fmt.Sprint(line.SKU, " ", line.Packs))
	}
	assert.Equal(t, []string{"AZ50 1", "CP25 2", "M10 3", "H25 6"}, orders)
	assert.Len(t, plan.Suppliers, 4)

	dairy, err := shop.Replenishment.GetPlan(t.Context(), " LACTEOS")
	require.NoError(t, err)
	require.Len(t, dairy.Suppliers, 1)
	assert.Contains(t, dairy.Suppliers[0].Text.String(), "To: Lácteos Santa Clara\n")
	assert.Contains(t, dairy.Suppliers[0].Text.String(), "- Mantequilla sin sal (M10): 3 × caja de 10 kg (30 kg)\n")
	_, err = shop.Replenishment.GetPlanPage(t.Context(), "nobody", "")
	requireErrorCode(t, "supplier_not_found", err)
}

func TestPlanCountsOpenAndProposedOrders(t *testing.T) {
	shop := newSteadyShop(t, "20", "pack_size", "50", "cost", "1.5")
	getWaitingLine := func(shop *ledgertest.Fixture) *replenishment.PlanLine {
		plan := getPlan(t, shop)
		require.Empty(t, plan.Orders)
		require.Len(t, plan.Waiting, 1)
		return plan.Waiting[0]
	}
	assert.Equal(t, "75", getPlan(t, shop).Suppliers[0].Cost.String())

	proposed, err := shop.Proposals.ProposeOrder(t.Context(), "model", "oil", 1, "")
	require.NoError(t, err)
	assert.Equal(t, replenishment.StatusAwaitingApproval, getWaitingLine(shop).Status)

	decision, err := shop.Approval.ApproveProposal(t.Context(), proposed.ProposalID, false)
	require.NoError(t, err)
	assert.Equal(t, replenishment.StatusOnOrder, getWaitingLine(shop).Status)

	_, err = shop.Purchasing.CancelOrder(t.Context(), decision.Order.ID)
	require.NoError(t, err)
	assert.Len(t, getPlan(t, shop).Orders, 1)
	placeOrder(t, shop, purchasing.CreateOrderRequest{Name: "oil", Packs: 1})
	assert.Equal(t, "50", getWaitingLine(shop).OnOrder.String())
	assert.Equal(t, replenishment.StatusOnOrder, getWaitingLine(shop.WithToday(getDate(2).String())).Status)

	late := shop.WithToday(getDate(3).String())
	assert.Equal(t, replenishment.StatusOverdue, getWaitingLine(late).Status)
	assert.Len(t, late.Record(domain.KindReceipt, "oil", "50", "").Filled, 1)
	assert.Equal(t, replenishment.PlanTotals{Sufficient: 1}, getPlan(t, late).Totals)
	advice := getRecommendation(t, late, "oil")
	assert.Equal(t, "70", advice.Stock.String())
	assert.Zero(t, advice.OnOrder)
}

func TestPlanListsMissingInputs(t *testing.T) {
	shop := newSteadyShop(t, "20", "lead_time_days", "")
	shop.AddItem("blank")
	shop.AddItem("uncounted", "minimum", "5")
	missingInputs := map[string][]replenishment.MissingInput{}
	for _, line := range getPlan(t, shop).InsufficientData {
		missingInputs[line.Name] = line.MissingInputs
	}
	assert.Equal(t, map[string][]replenishment.MissingInput{
		"oil":       {replenishment.MissingLeadTime},
		"blank":     {replenishment.MissingStock, replenishment.MissingHistory, replenishment.MissingLeadTime},
		"uncounted": {replenishment.MissingStock},
	}, missingInputs)
}

func TestEmptyPlanEncodesEmptyLists(t *testing.T) {
	page, err := ledgertest.New(t, goodFriday).Replenishment.GetPlanPage(t.Context(), "", "")
	require.NoError(t, err)
	encoded, err := json.Marshal(page)
	require.NoError(t, err)
	assert.Contains(t, string(encoded), `"orders":[],"waiting":[],"cannot_judge":[]}`)
}

func TestPagesConcatenateToPlan(t *testing.T) {
	shop := ledgertest.New(t, goodFriday)
	shop.ImportSheet(ledgertest.GenerateSheet(300, 14, 1, goodFriday))
	shop.AddItem("blank")
	var paged replenishment.Plan
	pages := 0
	for cursor := ""; pages == 0 || cursor != ""; pages++ {
		page, err := shop.Replenishment.GetPlanPage(t.Context(), "", cursor)
		require.NoError(t, err)
		encoded, err := json.Marshal(page)
		require.NoError(t, err)
		assert.Less(t, len(encoded), 20_000, "a tool result holds the JSON twice")
		paged.Orders, paged.InsufficientData = append(paged.Orders, page.Orders...), append(paged.InsufficientData, page.InsufficientData...)
		cursor = page.NextCursor
	}
	plan := getPlan(t, shop)
	assert.Greater(t, pages, 1)
	assert.Equal(t, plan.Orders, paged.Orders)
	assert.Equal(t, plan.InsufficientData, paged.InsufficientData)
}

func TestCachedLinesEqualUncachedLines(t *testing.T) {
	shop := ledgertest.New(t, goodFriday)
	shop.ImportSheet(ledgertest.GenerateSheet(3, 10, 1, getDate(-5).String()))
	ledgertest.CheckProperty(t, 60, func(r *rapid.T) {
		name, size := "SKU"+rapid.SampledFrom([]string{"0", "1", "2"}).Draw(r, "item"), rapid.IntRange(1, 6).Draw(r, "size")
		var err error
		switch write := rapid.IntRange(0, 11).Draw(r, "write"); write {
		case 0:
			_, err = shop.Proposals.ProposeOrder(t.Context(), "model", name, size, "")
		case 1:
			order := placeOrder(t, shop, purchasing.CreateOrderRequest{Name: name, Packs: size})
			getPlan(t, shop)
			_, err = shop.Purchasing.CancelOrder(t.Context(), order.ID)
		case 2:
			changeSettings(t, shop, catalog.SettingsChange{ReviewDays: new(size)})
		case 3:
			changeSettings(t, shop, catalog.SettingsChange{Close: []domain.Date{getDate(size)}})
		case 4:
			setField(t, shop, name, rapid.SampledFrom([]domain.Field{domain.FieldLeadTimeDays, domain.FieldShelfLifeDays}).Draw(r, "field"), strconv.Itoa(size))
		case 8:
			setDeliveryDays(t, shop, "Supplier 1", time.Weekday(size).String())
		case 9:
			_, err = shop.Catalog.AddDemand(t.Context(), catalog.DemandRequest{Name: name, Quantity: 50 * domain.One, Date: getDate(size - 2)})
		case 10:
			changeSettings(t, shop, catalog.SettingsChange{Country: new([]string{"", "MX"}[size%2])})
		case 11:
			_, err = shop.Catalog.SetArchived(t.Context(), "SKU0", true)
			require.NoError(r, err)
			require.Len(r, getPlanLines(t, shop), 2)
			_, err = shop.Catalog.SetArchived(t.Context(), "SKU0", false)
		default:
			var recorded ledger.MovementResult
			recorded, err = shop.Ledger.RecordMovement(t.Context(), ledger.MovementRequest{
				Name: name, Kind: []domain.Kind{domain.KindUse, domain.KindReceipt, domain.KindCount}[write-5],
				Quantity: domain.Decimal(size) * domain.One, When: ledgertest.ParseTime(getDate(2 - 2*size).String()), Force: true,
			})
			if getPlan(t, shop); err == nil && size%2 == 0 {
				_, err = shop.Ledger.UndoEntry(t.Context(), recorded.ID, "", true)
			}
		}
		require.NoError(r, err)
		require.Equal(r, getPlanLines(t, shop.WithToday(goodFriday)), getPlanLines(t, shop))
	})
}

func BenchmarkPlan(b *testing.B) {
	for _, items := range []int{500, 2000} {
		path := filepath.Join(b.TempDir(), "ledger.db")
		shop := ledgertest.Open(b, path, goodFriday)
		shop.ImportSheet(ledgertest.GenerateSheet(items, 365, 1, goodFriday))
		requestPage := func(b *testing.B, shop *ledgertest.Fixture) {
			page, err := shop.Replenishment.GetPlanPage(b.Context(), "", "")
			require.NoError(b, err)
			require.NotEmpty(b, page.Orders)
		}
		b.Run(fmt.Sprintf("%d items/fresh", items), func(b *testing.B) {
			for b.Loop() {
				requestPage(b, ledgertest.Open(b, path, goodFriday))
			}
		})
		requestPage(b, shop)
		b.Run(fmt.Sprintf("%d items/again", items), func(b *testing.B) {
			for b.Loop() {
				requestPage(b, shop)
			}
		})
		b.Run(fmt.Sprintf("%d items/after a write", items), func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				shop.Record(domain.KindReceipt, "SKU7", "1", "")
				b.StartTimer()
				requestPage(b, shop)
			}
		})
	}
}

func getPlanLines(t *testing.T, shop *ledgertest.Fixture) []*replenishment.PlanLine {
	t.Helper()
	lines, err := shop.Replenishment.ListPlanLines(t.Context())
	require.NoError(t, err)
	return lines
}

func TestBriefPlanFits120OrdersInOnePage(t *testing.T) {
	shop := ledgertest.New(t, goodFriday)
	shop.ImportSheet(ledgertest.GenerateSheet(120, 14, 1, getDate(-9).String()))
	page, err := shop.Replenishment.GetBriefPlanPage(t.Context(), "", "")
	require.NoError(t, err)
	encoded, err := json.Marshal(page)
	require.NoError(t, err)
	assert.Len(t, page.Orders, 120)
	assert.Less(t, len(encoded), 12_000)
	assert.NotContains(t, string(encoded), "reason")
	assert.Equal(t, getDate(-9), page.RecordedThrough)
	assert.NotZero(t, page.Suppliers[0].Arrives)
	assert.NotZero(t, getPlan(t, shop).Orders[0].Reason, "the cached lines must not be shortened")
}

func TestSupplierTotalGivesDistanceFromMinimumOrderValue(t *testing.T) {
	shop := newSteadyShop(t, "20", "supplier", "Mill", "cost", "1.5")
	_, err := shop.Catalog.SaveSupplier(t.Context(), catalog.SupplierRequest{Name: "mill", MinOrderValue: new(100 * domain.One)})
	require.NoError(t, err)
	assert.Equal(t, replenishment.SupplierTotal{
		Supplier: "Mill", Arrives: getDate(2), Cost: new(15 * domain.One), MinOrderValue: new(100 * domain.One), BelowMinimumBy: 85 * domain.One,
	}, getPlan(t, shop).Suppliers[0].SupplierTotal)
}

func TestPartialOrderLeavesRestOfUsualOrder(t *testing.T) {
	shop := newSteadyShop(t, "5", "pack_size", "10", "usual_order_packs", "6")
	placeOrder(t, shop, purchasing.CreateOrderRequest{Name: "oil", Packs: 1})
	assert.Equal(t, 5, getPlan(t, shop).Orders[0].Packs)
}
