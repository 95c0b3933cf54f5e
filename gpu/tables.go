package gpu

import "slices"

// kernelTables lists all that tables.h declares.
func (p *plan) kernelTables(n onChip) []table {
	t := p.tables
	fitsByRange, fitLimits := fitTables(t)
	fits := newTable("Fit", "fits", fitsByRange).byColumns()
	if p.unrolled { // a warp then reads one species at a time
		fits.storage = inConstantMemory
	}
	activePlaces, _ := p.activePlaces()
	tables := []table{
		newTable("Pair", "pairs", p.pairTable()).byColumns(),
		fits, newTable("double", "fit_limits", fitLimits), newTable("double", "fit_jumps", fitJumps(t)),
		newTable("double", "weights", t.Weights), newTable("double", "valences", t.Valences),
		newTable("double", "inverse_weights", inverseWeights(t)), newTable("double", "pending_valences", t.PendingValences),
		newTable("double", "element_shares", slices.Concat(t.ElementShares...)), newTable("bool", "sublinear", t.Sublinear),
		newTable("Row", "rows", t.Rows).byColumns(), newTable("Extra", "extras", t.Extras).byColumns(),
		newTable("RowSource", "row_sources", rowSources(t)), newTable("int", "active_places", activePlaces),
		newTable("int", "on_chip_partials", n.partials), newTable("int", "on_chip_factors", n.factors),
		newTable("Term", "terms", t.Terms), newTable("Term", "efficiencies", efficiencyTable(t)),
		newTable("Falloff", "falloffs", t.Falloffs).byColumns(), newTable("Span", "plogs", t.Plogs),
		newTable("PlogLevel", "plog_levels", t.PlogLevels), newTable("Arrhenius", "plog_rates", t.PlogRates),
		newTable("Chebyshev", "chebyshevs", t.Chebyshevs), newTable("double", "coefficients", t.Coefficients),
		newTable("BurkeCollider", "burke_colliders", t.BurkeColliders),
		newTable("int", "positions", p.matrix.Position), newTable("int", "order", p.matrix.Order),
		newTable("unsigned", "tile_offsets", p.matrix.tileOffsets(p.layout)),
	}
	return slices.Concat(methodTables(p.method), tables, p.rowShares(), p.eliminationTables(), p.net.tables("net", p.unrolled), p.jacobian.tables("jacobian", p.unrolled))
}

func (p *plan) eliminationTables() []table {
	if p.unrolled {
		return operationTables(slices.Concat(p.factorisation, p.forward, p.backward))
	}
	return p.streams.tables()
}
