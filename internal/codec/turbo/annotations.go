package turbo

import (
	"math/bits"

	"github.com/ccompress/ccompress/internal/codec/ints"
	"github.com/ccompress/ccompress/internal/codec/turbo/rans"
)

// The contexts of a game's stream, after its moves.
const (
	runContext      = 0 // plies with the usual templates; a game's first run, or a later one
	templateContext = runContext + 2
	wrapContext     = templateContext + 2
	clockContext    = wrapContext + wrapContexts
	newClockContext = clockContext + timeClasses*paceClasses
	evalContext     = newClockContext + 1
	newEvalContext  = evalContext + 2*evalClasses
	depthContext    = newEvalContext + 1
	placesContext   = depthContext + 4
	secondsContext  = placesContext + 4
	gameContexts    = secondsContext + 2

	timeClasses = 14
	paceClasses = 7
	evalClasses = 9
)

// codeAnnotations codes each ply's template and the values of its fields. It
// reports whether those are in range.
func codeAnnotations(c *rans.Coder, h *header, plies []ply, t *templates) bool {
	clocks := clockModel{left: [2]int32{h[firstClock], h[firstClock]}, increment: h[increment], unit: 10}
	if h[clockInTenths] != 0 {
		clocks.unit = 1
	}
	var engine engineModel
	last := len(plies) - 1
	exception := codeRun(c, h, plies, 0)
	for i := range plies {
		p, unusual := &plies[i], 0
		switch {
		case i == last:
			p.template = h[lastTemplate]
		case i == exception:
			p.template, unusual = int32(c.Int(templateContext+i&1, int(p.template))), 1
			exception = codeRun(c, h, plies, i+1)
		default:
			p.template = h[evenTemplate+i&1]
		}
		after := t.get(p.template)
		if after == nil || after.has(clockField) && !clocks.code(c, p, i) {
			return false
		}
		if after.fields >= 1<<evalField && !engine.code(c, p, after, i&1, unusual) {
			return false
		}
	}
	return true
}

// codeRun codes the first ply from start on whose template is not the usual one.
func codeRun(c *rans.Coder, h *header, plies []ply, start int) (exception int) {
	run := 0 // for none before the last ply
	for i := start; c.Recording() && run == 0 && i < len(plies)-1; i++ {
		if plies[i].template != h[evenTemplate+i&1] {
			run = i - start + 1
		}
	}
	return start + c.Int(runContext+min(start, 1), run) - 1
}

// A clockModel codes the time spent on each move, by the time left and the
// pace of the last two plies.
type clockModel struct {
	left, spent     [2]int32
	increment, unit int32
}

func (m *clockModel) code(c *rans.Coder, p *ply, i int) bool {
	side := i & 1
	most := int64(m.left[side]) + int64(m.increment)
	pace := min(bits.Len32(uint32(m.spent[0]+m.spent[1])), paceClasses-1)
	time := min(bits.Len32(uint32(m.left[side])|1), timeClasses-1)
	if i < 2 {
		time = 0
	}
	var left, spent int64
	if c.Recording() {
		left = int64(p.clock / m.unit)
		spent = max(most-left, -1)
	}
	if spent = c.Number(clockContext+time*paceClasses+pace, spent+1) - 1; spent >= 0 {
		left = most - spent
	} else {
		left, spent = c.Number(newClockContext, left), 0
	}
	m.left[side], m.spent[side], p.clock = int32(left), int32(spent), int32(left)*m.unit
	return uint64(left) < maxClock && p.clock < maxClock
}

// An engineModel codes evals, depths and seconds, each as its change.
type engineModel struct {
	evals            [2]eval // by side for scores, else both the last
	depths, seconds  [2]int32
	change, deepened int32
}

func (m *engineModel) code(c *rans.Coder, p *ply, after *template, side, unusual int) bool {
	if after.has(evalField) || after.has(scoreField) {
		before := m.evals[side]
		class := 0
		if !before.isMate() {
			class = ints.Clamp(bits.Len32(uint32(ints.Abs(before.value())/4+m.change))-2, 1, evalClasses-1)
		}
		sign := int64(1 - 2*side*ints.FromBool(after.has(evalField)))
		change := (zigzag(sign*int64(p.eval.value()-before.value())) + 1) * int64(ints.FromBool(p.eval.isMate() == before.isMate()))
		var e int64
		if change = c.Number(evalContext+2*class+unusual, change); change > 0 {
			e = int64(before) + 2*sign*unzigzag(change-1)
		} else {
			e = unzigzag(c.Number(newEvalContext, zigzag(int64(p.eval))))
		}
		if ints.Abs(e) > maxEval {
			return false
		}
		p.eval, m.evals[side], m.change = eval(e), eval(e), (m.change+int32(change))/2
		if after.has(evalField) {
			m.evals[side^1] = p.eval
		}
	}
	if after.has(depthField) {
		p.depth = codeChange(c, depthContext+int(ints.Clamp(m.deepened, -1, 2)+1), p.depth, m.depths[side])
		m.depths[side], m.deepened = p.depth, p.depth-m.depths[side]
	}
	if after.has(secondsField) {
		before := m.seconds[side]
		places := int32(c.Int(placesContext+int(before&3), int(p.seconds&3)) & 3)
		same := int32(ints.FromBool(places == before&3))
		p.seconds = codeChange(c, secondsContext+int(same), p.seconds>>2, before>>2*same)<<2 | places
		m.seconds[side] = p.seconds
	}
	return true
}

// codeChange codes a value below 1<<24 as its difference from another.
func codeChange(c *rans.Coder, context int, value, before int32) int32 {
	return (before + int32(unzigzag(c.Number(context, zigzag(int64(value-before)))))) & (1<<24 - 1)
}
