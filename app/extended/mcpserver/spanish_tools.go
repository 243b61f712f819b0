package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/mark3labs/mcp-go/server"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/proposals"
	"inventory-mcp/app/extended/replenishment"
)

const maxSpanishNoteLength = 120

var wasteReasonsBySpanishName = map[string]string{"humedad": "moisture", "saco roto": "damaged", "caducidad": "expired", "plaga": "pests", "otro": "other"}

// roundStatistic does not round a value that would keep fewer than two digits, so that 0.04 does not become 0.
func roundStatistic(value domain.Statistic, places int) domain.Statistic {
	if float64(value) < math.Pow10(1-places) {
		return value
	}
	return value.Round(places)
}

func (t *toolset) newSpanishStockTool() server.ServerTool {
	type result struct {
		SKU         string            `json:"insumo"`
		Quantity    *domain.Decimal   `json:"existencia,omitzero"`
		Unit        string            `json:"unidad,omitzero"`
		DaysOfCover *domain.Statistic `json:"dias_de_cobertura,omitzero"`
	}
	return t.newTool(toolSpec{
		name: "consultar_existencias", title: "Consultar existencias",
		description: "Úsala cuando pregunten cuánto queda de un insumo o para cuántos días alcanza.",
	}, withSKUValidation(t, func(ctx context.Context, in skuArgument) (result, error) {
		stock, err := t.stock.GetStock(ctx, in.SKU)
		return result{in.SKU, stock.Quantity, stock.Unit, stock.AverageDaysOfCover}, err
	}))
}

func (t *toolset) newSpanishConsumptionTool() server.ServerTool {
	type arguments struct {
		skuArgument
		Days int `json:"dias" enum:"7,14,28,56" description:"Cuántos días válidos tomar, del último hacia atrás."`
	}
	type result struct {
		SKU         string           `json:"insumo"`
		ValidDays   int              `json:"dias_validos"`
		DailyMean   domain.Statistic `json:"media_diaria"`
		DailyStdDev domain.Statistic `json:"desviacion"`
	}
	return t.newTool(toolSpec{
		name: "consultar_consumo", title: "Consultar consumo",
		description: "Úsala cuando pregunten cuánto se gasta de un insumo al día. Da la media y la desviación, sin contar los días con faltante.",
	}, withSKUValidation(t, func(ctx context.Context, in arguments) (result, error) {
		consumption, err := t.stock.GetConsumption(ctx, in.SKU, in.Days)
		return result{in.SKU, consumption.ValidDays, roundStatistic(consumption.DailyMean, 2), roundStatistic(consumption.DailyStdDev, 2)}, err
	}))
}

func (t *toolset) newSpanishReorderPointTool() server.ServerTool {
	type arguments struct {
		skuArgument
		ServiceLevel domain.Decimal `json:"nivel_servicio" enum:"0.9,0.95,0.98" description:"La probabilidad de que alcance mientras llega el pedido."`
	}
	type result struct {
		SKU               string           `json:"insumo"`
		ReorderPoint      domain.Statistic `json:"punto_de_reorden"`
		SafetyStock       domain.Statistic `json:"existencia_de_seguridad"`
		ReorderPointPacks int              `json:"en_presentaciones"`
		PackName          string           `json:"presentacion,omitzero"`
	}
	return t.newTool(toolSpec{
		name: "calcular_reorden", title: "Calcular punto de reorden",
		description: "Úsala cuando pregunten si ya hay que pedir un insumo, o con cuánta existencia. Aplica la fórmula clásica a los últimos 28 días válidos.",
	}, withSKUValidation(t, func(ctx context.Context, in arguments) (result, error) {
		recommendation, err := t.replenishment.GetReorderPoint(ctx, in.SKU, replenishment.ReorderOptions{Method: replenishment.MethodTextbook, ServiceLevel: &in.ServiceLevel})
		if err != nil {
			return result{}, err
		}
		return result{in.SKU, roundStatistic(recommendation.ReorderPoint, 1), roundStatistic(*recommendation.SafetyStock, 1), recommendation.ReorderPointPacks, recommendation.PackName}, nil
	}))
}

type spanishProposalResult struct {
	ProposalID int64  `json:"propuesta"`
	Status     string `json:"estado"`
	Duplicate  bool   `json:"duplicada,omitzero"`
}

// newSpanishProposalResult always reports a pending proposal: without a request ID, only a pending one counts as a duplicate.
func newSpanishProposalResult(submitted proposals.SubmitResult, err error) (spanishProposalResult, error) {
	return spanishProposalResult{submitted.ProposalID, "pendiente de aprobación", submitted.Duplicate}, err
}

func (t *toolset) newSpanishWasteTool() server.ServerTool {
	type arguments struct {
		skuArgument
		Quantity domain.Decimal `json:"cantidad" description:"Mayor que 0, en la unidad del insumo."`
		Reason   string         `json:"motivo" enum:"humedad,saco roto,caducidad,plaga,otro"`
		Note     string         `json:"nota" maxlen:"1048576" description:"Qué pasó. Se guardan los primeros 120 caracteres."`
	}
	return t.newTool(toolSpec{
		name: "registrar_merma", title: "Registrar merma", writesProposals: true,
		description: "Úsala cuando avisen que se perdió o se dañó un insumo. Solo deja una propuesta: la existencia no cambia hasta que una persona la apruebe.",
	}, withSKUValidation(t, func(ctx context.Context, in arguments) (spanishProposalResult, error) {
		submitted, err := t.proposals.ProposeLine(ctx, getClient(ctx).Name, proposals.LineRequest{
			Name: in.SKU, Kind: domain.KindWaste.String(), Quantity: &in.Quantity, Reason: wasteReasonsBySpanishName[in.Reason],
		}, fmt.Sprintf("%.*s", maxSpanishNoteLength, in.Note), "")
		if coded, ok := errors.AsType[*domain.Error](err); ok && coded.Field == domain.FieldQuantity {
			err = domain.NewInputError("tool.invalid_quantity", domain.MaxQuantity)
		}
		return newSpanishProposalResult(submitted, err)
	}))
}

func (t *toolset) newSpanishOrderTool() server.ServerTool {
	type arguments struct {
		skuArgument
		Packs int `json:"presentaciones" enum:"1,2,3,4,5,6,7,8" description:"Cuántos sacos, cajas o paquetes."`
	}
	return t.newTool(toolSpec{
		name: "proponer_pedido_proveedor", title: "Proponer pedido al proveedor", writesProposals: true,
		description: "Úsala cuando pidan hacer un pedido de un insumo. Solo deja una propuesta para que una persona la apruebe: no se envía nada al proveedor.",
	}, withSKUValidation(t, func(ctx context.Context, in arguments) (spanishProposalResult, error) {
		line := proposals.LineRequest{Name: in.SKU, Kind: domain.LineOrder, Packs: &in.Packs}
		return newSpanishProposalResult(t.proposals.ProposeLine(ctx, getClient(ctx).Name, line, "", ""))
	}))
}
