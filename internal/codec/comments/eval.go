package comments

import (
	"github.com/ccompress/ccompress/coder"
)

// The families of the eval net, in pairs for the two signs.
const (
	familyStep    family = 2 * iota // from the last eval
	familyFault                     // from what a move's mark demands
	familyRecall                    // from an earlier eval of the position
	familyAfresh                    // when there is no eval to go from
	familyMate                      // from the last mate
	familyNewMate                   // when there is no mate to go from
	evalFamilies

	evalRows = 890
)

// Flags of familyStep and familyRecall.
const (
	flagMate = iota
	flagZero
	flagSame
)

// A score is an eval for White: pawns, or moves to mate.
type score struct {
	value int64
	mate  bool
}

// evals codes the evals of a main line.
type evals struct {
	net
	game *game
	evalHistory

	// Openings recur with the same evals, and so do repeated positions.
	recalled [1 << 13]struct {
		position uint64
		score
	}
	recalls uint8 // a bit for each of the last that proved right
}

// evalHistory is what the game's evals have shown so far.
type evalHistory struct {
	scores [3]score // latest first
	ply    int      // of the latest
	count  int
	marks  uint8 // a bit for each recent move that was marked
	unrest int   // averages of the logarithm of the change, in 256ths
	slow   int
}

func (e *evals) startGame(g *game) { e.game, e.evalHistory = g, evalHistory{ply: -1} }

// code codes the eval after a move, which lies on grid g unless it is a mate.
func (e *evals) code(c *coder.Coder, t turn, position uint64, g grid, s score) score {
	recalled := &e.recalled[position%uint64(len(e.recalled))]
	known := recalled.position == position
	e.describe(t, known, recalled.score)
	same := known && e.flag(c, familyRecall, flagSame, s == recalled.score)
	if known {
		e.recalls = e.recalls<<1 | uint8(btoi(same))
	}
	if same {
		s = recalled.score
	} else {
		s = e.codeNew(c, t, g, s, known && !recalled.mate, recalled.value)
	}
	e.learn()
	recalled.position, recalled.score = position, s
	e.note(t, s)
	return s
}

func (e *evals) codeNew(c *coder.Coder, t turn, g grid, s score, known bool, recalled int64) score {
	last, sign := e.scores[0], int64(sense(e.game.mover(t.ply)))
	f, from := familyStep, last.value
	switch s.mate = e.flag(c, familyStep, flagMate, s.mate); {
	case s.mate && last.mate:
		f = familyMate
	case s.mate:
		f, from = familyNewMate, 0
	case e.flag(c, familyStep, flagZero, s.value == 0):
		return score{}
	case known:
		f, from = familyRecall, recalled
	case last.mate || e.count == 0:
		f, from = familyAfresh, 0
	case faultDrop[t.mark] > 0:
		f, from = familyFault, sign*afterFault(sign*last.value, t.mark)
	}
	if s.mate {
		g = wholes
	}
	// The mover can only lose ground, so a loss is counted as positive.
	from = g.index(from)
	s.value = g.value(from - sign*e.signed(c, f, sign*(from-g.index(s.value))))
	return s
}

// faultDrop holds the loss in winning chance, of 65536, for which Lichess
// gives each mark.
var faultDrop = [marks]int{markInaccuracy: 3277, markMistake: 6554, markBlunder: 9830}

// afterFault returns the best eval for the mover that would earn a mark.
func afterFault(before int64, mark uint8) int64 {
	const perPawn = 136 // Lichess's logit of winning, in the coder's unit
	chance := int(coder.Squash(int(max(-15*one, min(before, 15*one)) * perPawn / one)))
	return int64(coder.Stretch(coder.Prob(max(chance-faultDrop[mark], 1600)))) * one / perPawn
}

func (h *evalHistory) note(t turn, s score) {
	h.count++
	if last := h.scores[0]; !s.mate && !last.mate {
		change := scale(int64(magnitude(s.value-last.value)/10), 256)
		h.unrest += (change - h.unrest) / min(h.count, 3)
		h.slow += (change - h.slow) / min(h.count, 12)
	}
	h.scores = [3]score{s, h.scores[0], h.scores[1]}
	h.ply, h.marks = t.ply, h.marks<<1|uint8(btoi(t.mark != 0))
}

// centipawns puts mates and pawns on one scale.
func (s score) centipawns() int64 {
	if s.mate {
		return max(-1, min(s.value, 1)) * 20000
	}
	return s.value / 10
}

// class sorts a score for one side into scoreClasses.
func (s score) class(sign int64) int {
	if !s.mate {
		return max(-28, min(signedScale(sign*s.value/40, 3)+int(max(-1, min(sign*s.value, 1))), 28)) + 28
	}
	return 57 + 8 + max(-8, min(signedScale(sign*s.value/one, 2), 8))
}

const scoreClasses = 57 + 17

// mood tells apart the changes for which Lichess words its judgement differently.
func (h *evalHistory) mood() uint64 {
	mood := uint64(0)
	for _, s := range h.scores[:2] {
		mood = mood*3 + uint64(btoi(s.mate)*(1+btoi(s.value > 0 == (h.ply&1 == 0))))
	}
	return mood
}

// describe shows the net what is known of a move and of what followed it.
func (e *evals) describe(t turn, known bool, recalled score) {
	g, side := e.game, e.game.mover(t.ply)
	sign := int64(sense(side))
	move, reply := g.at(t.ply), g.at(t.ply+1)
	last := sign * e.scores[0].centipawns()
	if e.counters != nil {
		size := min(scale(int64(magnitude(last))/32, 1), 7) + btoi(e.scores[0].mate)
		e.context = uint64(size<<7|min(e.unrest/384, 7)<<4|btoi(last == 0)<<3|btoi(t.mark != 0)<<2|btoi(move.surprise > 512)<<1) | 1<<16
		return
	}
	change := func(from score) int { return signedScale(last-sign*from.centipawns(), 2) + 20 }
	// surplus compares the material some plies ahead with the last eval.
	surplus := func(ahead int) int {
		return signedScale((sign*int64(g.at(t.ply+ahead).balance)*100-last)/50, 2) + 10
	}
	gain := func(ahead int) int {
		return signedScale(sign*int64(g.at(t.ply+ahead).balance-g.at(t.ply-1).balance), 2) + 7
	}

	f := &e.features
	f.n, f.size = 0, 0
	f.add(e.scores[0].class(sign), scoreClasses)
	f.add(e.scores[1].class(sign), scoreClasses)
	f.add(change(e.scores[1]), 41)
	f.add(change(e.scores[2]), 41)
	f.add(signedScale(sign*(e.scores[1].centipawns()-e.scores[2].centipawns()), 1)+10, 21)
	f.add(e.unrest/96, 28)
	f.add(e.slow/96, 28)
	f.add(int(t.mark)*4+int(e.marks&3), marks*4)
	f.add(min(e.count, 3)*2+btoi(e.ply != t.ply-1), 8)
	f.add(btoi(known)*(1+int(e.recalls&7)+8*min(t.ply/8, 3)), 33)
	f.add(btoi(known)*change(recalled), 41)

	f.add(scale(int64(move.surprise)/8, 2), 19)
	f.add(int(move.doubt)/64, 19)
	f.add(scale(int64(reply.surprise)/16, 2), 17)
	f.add(int(reply.doubt)/96, 13)
	f.add(scale(int64(g.at(t.ply-1).surprise)/32, 1), 8)
	f.add(int(g.at(t.ply+2).doubt)/128, 10)
	f.add(move.action()*2+btoi(move.checks), 2*actions)
	f.add(reply.action()*2+btoi(reply.checks), 2*actions)
	f.add(g.at(t.ply-1).action()*2+btoi(g.at(t.ply-1).checks), 2*actions)
	f.add(gain(1), 15)
	f.add(gain(3), 15)
	f.add(gain(6), 15)
	f.add(surplus(1), 21)
	f.add(surplus(4), 21)
	f.add(surplus(12), 21)
	f.add(int(move.material)/4, 20)
	f.add(scale(int64(t.ply), 3), 23)
	f.add(min(scale(int64(g.pliesAfter(t.ply)), 2), 13)*6+g.outcome(side)*2+btoi(g.at(len(g.plies)).checks), 84)
	f.add((g.rating(side)-600)/200*2+int(side), 26)
	e.look()
}
