package tags

import (
	"slices"

	"github.com/ccompress/ccompress/internal/codec/ints"
	"github.com/ccompress/ccompress/internal/codec/mix"
)

// How many plies of a game a full and a cheap coder search for its opening.
const (
	openingPlies = 28
	cheapPlies   = 16
)

// longestDetour is for how many plies a game may differ from all earlier ones,
// and still be found to transpose into them.
const longestDetour = 6

// cheapNames is how many named positions a cheap coder looks up. It starts from
// the deepest, and so skips the first few moves, which have the most.
const cheapNames = 12

// An openingState is what a pass keeps for predicting the names of openings.
type openingState struct {
	index   *openingIndex
	names   []*value // by nameID, those that have been used
	opening gameOpening

	// byPosition holds the tags of the last game to reach each position.
	byPosition map[uint64]*openingTags
}

// An openingTags holds the values of one game's opening tags.
type openingTags struct {
	tags   [4]*tagStats
	values [4]*value
}

// A gameOpening is what has been looked up about the current game's opening.
type gameOpening struct {
	known     bool // whether the rest has been looked up
	positions []uint64
	named     []namedPosition // the deepest first
	deepest   [maxSchemes]*namedPosition

	own, neighbor *openingTags // neighbor is the earlier game with the deepest shared position
	shared        int          // that position's ply
	history       uint64       // two bits for each of the game's opening tags so far: which candidate was right
}

// positionsOf appends the hashes of a game's first positions.
func positionsOf(dst []uint64, facts *Facts, plies int) []uint64 {
	if facts.Start == nil {
		return dst
	}
	position := *facts.Start
	dst = append(dst, position.Hash())
	for _, m := range facts.Moves[:min(len(facts.Moves), plies)] {
		position.Play(m)
		dst = append(dst, position.Hash())
	}
	return dst
}

// lookUpOpening finds the game's first positions in the index, and in the
// block's earlier games.
func (p *afterPass) lookUpOpening(facts *Facts) {
	l, plies := &p.opening, openingPlies
	if p.cheap {
		plies = cheapPlies
	}
	*l = gameOpening{known: true, positions: positionsOf(l.positions[:0], facts, plies), named: l.named[:0]}
	for ply := len(l.positions) - 1; ply >= 0 && (!p.cheap || len(l.named) < cheapNames); ply-- {
		l.named = p.index.appendNamed(l.named, l.positions[ply], ply)
	}
	for i := range slices.Backward(l.named) {
		l.deepest[l.named[i].scheme] = &l.named[i]
	}
	if p.cheap {
		return
	}
	if p.byPosition == nil {
		p.byPosition = map[uint64]*openingTags{}
	}
	l.own = &openingTags{}
	for ply, position := range l.positions {
		if ply > l.shared+longestDetour {
			break
		}
		if v := p.byPosition[position]; v != nil {
			l.neighbor, l.shared = v, ply
		}
		if len(p.byPosition) < 4*maxEntries && ply <= l.shared+3 {
			p.byPosition[position] = l.own
		}
	}
}

func (v *openingTags) get(t *tagStats) *value {
	if v != nil {
		if i := slices.Index(v.tags[:], t); i >= 0 {
			return v.values[i]
		}
	}
	return nil
}

func (v *openingTags) put(t *tagStats, value *value) {
	if v != nil {
		if i := slices.Index(v.tags[:], nil); i >= 0 {
			v.tags[i], v.values[i] = t, value
		}
	}
}

// The sources of candidates for an opening tag.
const (
	fromRun         = iota // the last value, after a run of it
	fromIndex              // the deepest name in the most accurate scheme
	fromPosition           // the last game with the same deepest position of any scheme
	fromNeighbor           // the earlier game with the deepest shared position
	fromSameName           // the last game with the same name from the index
	fromOtherScheme        // the deepest name in the second most accurate scheme
	fromShallow            // the next deepest name
	fromPreviousTag        // the last game with the same previous tag
)

// codeOpening codes a tag that names the opening, from the positions of the
// game.
func (p *afterPass) codeOpening(f *column, want *Tag, facts *Facts) *value {
	t, l := f.stats, &p.opening
	req := request{column: f, want: want, contexts: [2]uint64{p.previous.hash, p.event.hash}}
	if t.run >= 6 {
		if p.mix.Flag(p.c, kindRegular, t.last.is(want), mix.Hash(t.hash, bitLength(t.run)), mix.Hash(t.hash, t.last.hash), 0) {
			return t.last
		}
		req.candidates[fromRun] = t.last
	}
	if !l.known {
		p.lookUpOpening(facts)
	}
	best := p.addIndexCandidates(&req)
	keys := [...]uint64{fromPosition: t.hash + 1, fromSameName: t.hash + 2, fromPreviousTag: mix.Hash(t.hash, p.previous.hash)}
	if len(l.named) > 0 {
		keys[fromPosition] += l.positions[l.named[0].ply]
	}
	if named := req.candidates[fromIndex]; named != nil {
		keys[fromSameName] += mix.Hash(named.hash)
	}
	remembered := []int{fromPosition, fromSameName, fromPreviousTag}
	if p.cheap {
		remembered = remembered[:1]
	}
	for _, source := range remembered {
		req.candidates[source] = p.lastByContext[keys[source]]
	}
	req.candidates[fromNeighbor] = l.neighbor.get(t)

	v := p.codeOpeningCandidates(&req, best)
	if v == nil {
		v = p.codeKnown(&req)
	}
	if v == nil {
		v = p.codeOpeningText(&req, facts)
	}
	for _, source := range remembered {
		if req.candidates[source] != v {
			p.remember(keys[source], v)
		}
	}
	p.scoreSchemes(t.schemes, v)
	l.own.put(t, v)
	return v
}

// A schemeScores tracks how well the index's naming schemes predict one tag.
type schemeScores struct {
	numbers  []int
	accuracy [maxSchemes]int // by scheme, a moving average of how often it was right
}

// addIndexCandidates adds the candidates from the index, and returns the
// position that gave the first.
func (p *afterPass) addIndexCandidates(req *request) *namedPosition {
	if req.stats.schemes == nil {
		req.stats.schemes = &schemeScores{numbers: p.index.schemesOf(req.stats.hash)}
	}
	r := req.stats.schemes
	var best, second *namedPosition
	for _, scheme := range r.numbers {
		switch a := p.opening.deepest[scheme]; {
		case a == nil:
		case best == nil || r.accuracy[scheme] > r.accuracy[best.scheme]:
			best, second = a, best
		case second == nil || r.accuracy[scheme] > r.accuracy[second.scheme]:
			second = a
		}
	}
	if best == nil {
		return nil
	}
	req.candidates[fromIndex] = p.nameValue(best.name)
	if p.cheap {
		return best
	}
	if second != nil {
		req.candidates[fromOtherScheme] = p.nameValue(second.name)
	}
	if i := slices.IndexFunc(p.opening.named, func(a namedPosition) bool { return a.scheme == best.scheme && a.name != best.name }); i >= 0 {
		req.candidates[fromShallow] = p.nameValue(p.opening.named[i].name)
	}
	return best
}

// scoreSchemes updates each scheme's accuracy by whether it predicted v.
func (p *afterPass) scoreSchemes(r *schemeScores, v *value) {
	for _, scheme := range r.numbers {
		if a := p.opening.deepest[scheme]; a != nil {
			r.accuracy[scheme] += ints.FromBool(p.nameValue(a.name).hash == v.hash)<<10 - r.accuracy[scheme]>>5
		}
	}
}

func (p *afterPass) nameValue(l nameID) *value {
	v := p.names[l]
	if v == nil {
		if v = absent; p.index.text(l) != "" {
			v = newValue(p.index.text(l))
		}
		p.names[l] = v
	}
	return v
}

// codeOpeningCandidates is like codeCandidates, with contexts that say how deep
// in the game each candidate was found.
func (p *afterPass) codeOpeningCandidates(req *request, best *namedPosition) *value {
	t, l := req.stats, &p.opening
	var offered uint64
	if refused := req.candidates[fromRun]; refused != nil {
		offered, _ = req.sources(refused)
	}
	var position, accuracy, support, lead uint64
	if best != nil {
		position, accuracy, support = l.positions[best.ply], uint64(t.schemes.accuracy[best.scheme]>>12), best.support
		lead = uint64(ints.Clamp(l.shared-best.ply, -5, 5))
	}
	history := l.history
	l.history <<= 2
	for i, g := range &req.candidates {
		if g == nil || offered>>i&1 != 0 {
			continue
		}
		agree, all := req.sources(g)
		offered |= agree
		state := mix.Hash(t.hash, agree&0x1e, all&0x1e, uint64(i))
		if p.mix.Flag(p.c, kindOpening, g.is(req.want),
			mix.Hash(state, min(history&3, 2)),
			mix.Hash(agree, all, history),
			mix.Hash(state, lead),
			mix.Hash(state, accuracy, support),
			mix.Hash(t.hash, agree&0xe, lead, support, history&3),
			mix.Hash(g.hash, position),
			mix.Hash(g.hash, p.previous.hash, t.hash)) {
			l.history |= uint64(min(i, 2))
			if g != absent && !p.cheap && t.values.byText[g.text] == nil {
				p.addEntry(&t.values, g.text)
			}
			return g
		}
	}
	l.history |= 3
	return nil
}
