package sparse

import "github.com/exp4/exp4/internal/lanes"

// stride is one row of a solve, or a band of joined rows, which share each load of x.
type stride struct {
	row    lanes.Place // the first
	joined bool
	// count entries of each row lie outside the stride, from its start on.
	count  int32
	starts [band]int32
}

func (lu *LU) scheduleSolve(joinedLower, joinedUpper []bool) {
	for i := 0; i < len(lu.Rows); i++ {
		row := lu.Rows[i]
		s := stride{lanes.PlaceOf(i), joinedLower[i], row.LowerEnd - row.Lower, [band]int32{row.Lower}}
		for k := 1; k < band && s.joined; k++ {
			i++
			s.starts[k] = lu.Rows[i].Lower
		}
		if s.count > 0 || s.joined {
			lu.forward = append(lu.forward, s)
		}
	}
	for i := len(lu.Rows) - 1; i >= 0; i-- {
		row := lu.Rows[i]
		s := stride{joined: joinedUpper[i], count: row.End - row.Pivot - 1, starts: [band]int32{row.Pivot + 1}}
		if s.joined {
			i -= band - 1
			for k := range band {
				s.starts[k] = lu.Rows[i+k].End - s.count
			}
		}
		s.row = lanes.PlaceOf(i)
		lu.backward = append(lu.backward, s)
	}
}

// Solve overwrites x with the solution of L U x = x, from the result of Factor.
func (m *Matrix) Solve(x []lanes.Vec) { m.substitute(x[:len(m.Rows)]) }

// substituteGo goes forward through L and backward through U.
//
//lanes:kernel substitute
func (m *Matrix) substituteGo(x []lanes.Vec) {
	for i := 0; i < len(m.forward); i++ {
		if s := &m.forward[i]; s.joined {
			m.forwardBand(s, x)
		} else {
			*s.row.In(x) = m.reduce(s.row.In(x), x, int(s.starts[0]), int(s.starts[0]+s.count), 1)
		}
	}
	for i := 0; i < len(m.backward); i++ {
		if s := &m.backward[i]; s.joined {
			m.backwardBand(s, x)
		} else {
			pivot, to := int(s.starts[0])-1, s.row.In(x)
			rest, inverse := m.reduce(to, x, pivot+int(s.count), pivot, -1), &m.Values[pivot]
			for l := range lanes.Width {
				to[l] = rest[l] * inverse[l]
			}
		}
	}
}

func (m *Matrix) forwardBand(s *stride, x []lanes.Vec) {
	var rest [band]lanes.Vec
	m.reduceBand(&rest, s, x)
	own := x[s.row.Index():]
	for k := range band {
		row := m.Values[s.starts[k]+s.count:]
		for j := range k {
			subtract(&rest[k], &row[j], &rest[j])
		}
		own[k] = rest[k]
	}
}

func (m *Matrix) backwardBand(s *stride, x []lanes.Vec) {
	var rest [band]lanes.Vec
	m.reduceBand(&rest, s, x)
	own := x[s.row.Index():]
	for later := range band {
		k := band - 1 - later
		row := m.Values[int(s.starts[k])-later-1:] // from the pivot on
		for j := range later {
			subtract(&rest[k], &row[later-j], &rest[band-1-j])
		}
		for l := range lanes.Width {
			rest[k][l] *= row[0][l]
		}
		own[k] = rest[k]
	}
}

// reduceBand sets rest to the band's x less its products with the entries outside the band.
func (m *Matrix) reduceBand(rest *[band]lanes.Vec, s *stride, x []lanes.Vec) {
	own := x[s.row.Index():]
	for k := range band {
		rest[k] = own[k]
	}
	a, b, c, d := m.Values[s.starts[0]:], m.Values[s.starts[1]:], m.Values[s.starts[2]:], m.Values[s.starts[3]:]
	for j, column := range m.columns[s.starts[0]:][:s.count] {
		known := *column.In(x)
		p, q, r, t := &a[j], &b[j], &c[j], &d[j]
		subtract(&rest[0], p, &known)
		subtract(&rest[1], q, &known)
		subtract(&rest[2], r, &known)
		subtract(&rest[3], t, &known)
	}
}

// reduce is b less the products of x with the entries from first, in steps of ±1, short of end.
// Two partial sums hide the latency of an addition.
func (m *Matrix) reduce(b *lanes.Vec, x []lanes.Vec, first, end, step int) lanes.Vec {
	var odd lanes.Vec
	a, columns, rest, e := m.Values, m.columns, *b, first
	if (end-e)&1 != 0 {
		subtract(&rest, &a[e], columns[e].In(x))
		e += step
	}
	for ; e != end; e += 2 * step {
		p, q := &a[e], &a[e+step]
		subtract(&odd, p, columns[e].In(x))
		subtract(&rest, q, columns[e+step].In(x))
	}
	for l := range lanes.Width {
		rest[l] += odd[l]
	}
	return rest
}

func subtract(from, a, x *lanes.Vec) {
	for l := range lanes.Width {
		from[l] -= a[l] * x[l]
	}
}
