package comments

import (
	"errors"
	"slices"

	"github.com/ccompress/ccompress/coder"
	"github.com/ccompress/ccompress/internal/codec/moves"
)

// The families of the clock net.
const (
	familySeconds family = iota
	familyTenths
	familyGain // a clock that rose by more than the increment
	familyFine // what is left below a tenth
	familyFirst
	clockFamilies

	clockRows = 934
)

// A timeControl is in milliseconds. A base of zero means that it is not known.
type timeControl struct{ base, increment int64 }

// maxIncrement tells increments from the bonus that begins a new period.
const maxIncrement = 180 * one

// clocks codes clock times, by the time spent on each move.
type clocks struct {
	net
	game    *game
	stated  timeControl // by the tag
	players [2]player

	// What the last game's clocks showed, if its tag was the same.
	shown timeControl
}

// A player holds one side's use of time in a game.
type player struct {
	readings  int
	start     int64
	left      int64
	increment int64
	excess    int64 // the last gain beyond the increment

	spent     [3]int64 // latest first
	quick     int      // averages of the logarithm of spent, in 256ths
	slow      int
	mean      int64 // an average of spent
	least     int64
	instant   uint8 // a bit for each recent move made at once
	instantly int   // the share of those, of 256
}

func (k *clocks) startGame(g *game, tc timeControl) {
	if white, black := &k.players[0], &k.players[1]; tc != k.stated {
		k.shown = timeControl{}
	} else if white.readings > 0 && white.increment == black.increment {
		k.shown = timeControl{white.start, white.increment}
	}
	k.game, k.stated = g, tc
	p := player{start: tc.base, left: tc.base, increment: tc.increment, least: maxValue}
	k.players = [2]player{p, p}
}

// A turn says which move a time belongs to, and how it was judged.
type turn struct {
	ply  int
	mark uint8
}

// codeClock codes the time left after a move. It lies on grid g.
func (k *clocks) codeClock(c *coder.Coder, t turn, g grid, left int64) int64 {
	p := &k.players[k.game.mover(t.ply)]
	k.describe(t, g)
	if p.readings == 0 {
		left = k.codeFirst(c, t, g, left)
		k.begin(p, left)
	} else {
		most := g.index(p.left + p.increment)
		left = g.value(most - k.codeSteps(c, g, most-g.index(left)))
		p.spend(p.left + p.increment - left)
	}
	k.learn()
	p.left = left
	return left
}

// codeElapsed codes the time spent on a move, where no clock says it.
func (k *clocks) codeElapsed(c *coder.Coder, t turn, g grid, spent int64) int64 {
	p := &k.players[k.game.mover(t.ply)]
	k.describe(t, g)
	spent = g.value(k.codeSteps(c, g, g.index(spent)))
	k.learn()
	p.spend(spent)
	p.left += p.increment - spent
	return spent
}

// codeFirst codes a player's first clock, which is often one of a few values.
func (k *clocks) codeFirst(c *coder.Coder, t turn, g grid, left int64) int64 {
	base, other := k.stated.base, k.players[k.game.mover(t.ply).Other()]
	guesses := [...]int64{base, base + k.stated.increment, other.start, base / 2, k.shown.base, base * 60}
	for i, guess := range guesses {
		if guess > 0 && !slices.Contains(guesses[:i], guess) && k.flag(c, familyFirst, i, left == guess) {
			return guess
		}
	}
	most := g.index(max(base+k.stated.increment, other.start))
	if k.flag(c, familyFirst, len(guesses), left >= 0 && g.index(left) > most) {
		return g.value(most + 1 + k.number(c, familyFirst, g.index(left)-most-1))
	}
	return g.value(most - k.codeSteps(c, g, most-g.index(left)))
}

// begin takes from the first clock what the tag did not say.
func (k *clocks) begin(p *player, first int64) {
	switch {
	case first == k.stated.base/2:
		p.increment = 0 // Lichess's "berserk"
	case magnitude(first-k.shown.base) <= magnitude(first/16):
		p.increment = k.shown.increment
	}
	p.readings, p.start = 1, first
}

// codeSteps codes a time spent, in steps of g.
func (k *clocks) codeSteps(c *coder.Coder, g grid, steps int64) int64 {
	f, parts, coarse := familySeconds, int64(1), max(steps, 0)
	if g == wholes {
		coarse = k.smallNumber(c, f, coarse)
	} else {
		f, parts = familyTenths, 100/g.step()
		coarse = k.number(c, f, coarse/parts)
	}
	if coarse == 0 && k.flag(c, f, 0, steps < 0) {
		return ^k.number(c, familyGain, ^steps)
	}
	if parts == 1 {
		return coarse
	}
	return coarse*parts + k.number(c, familyFine, steps%parts)
}

// correctIncrement mends an increment that the clocks contradict.
func (p *player) correctIncrement(spent int64) {
	switch gain := p.increment - spent; {
	case spent < 0 && gain <= maxIncrement:
		// One gain may be a slip of the clock. Two show a larger increment.
		if p.excess > p.increment {
			p.increment = (min(gain, p.excess) + one/2) / one * one
		}
		p.excess = gain
	case p.readings == 12 && p.least >= p.increment && p.increment >= 5*one:
		p.increment = 0 // nobody plays a whole opening so slowly
	}
}

func (p *player) spend(spent int64) {
	p.correctIncrement(spent)
	spent = max(0, min(spent, 1e9))
	log, instant := scale(spent/100, 256), btoi(spent <= 100)
	n := max(p.readings, 1)
	p.spent = [3]int64{spent, p.spent[0], p.spent[1]}
	p.quick += (log - p.quick) / min(n, 4)
	p.slow += (log - p.slow) / min(n, 16)
	p.mean += (spent - p.mean) / int64(min(n, 8))
	p.least = min(p.least, spent)
	p.instant = p.instant<<1 | uint8(instant)
	p.instantly += (instant<<8 - p.instantly) / min(n, 16)
	p.readings++
}

// describe shows the net the situation in which a move was made.
func (k *clocks) describe(t turn, g grid) {
	side := k.game.mover(t.ply)
	p, other := &k.players[side], &k.players[side.Other()]
	move, before := k.game.at(t.ply), k.game.at(t.ply-1)
	if k.counters != nil {
		pace := (p.quick + p.slow + other.quick/2) / 384
		hurry := min(scale(p.left/2000, 1), 7)
		k.context = uint64(pace<<8|hurry<<5|min(int(move.doubt)/256, 3)<<3|min(p.readings, 3)<<1) | 1
		return
	}
	after := k.game.pliesAfter(t.ply)
	outcome := k.game.outcome(side)

	f := &k.features
	f.n, f.size = 0, 0
	f.add(btoi(g != wholes)<<4|int(p.instant&15), 32)
	f.add(scale(p.spent[0]/100, 2), 28)
	f.add(scale(p.spent[1]/100, 2), 28)
	f.add(scale(p.spent[2]/100, 1), 14)
	f.add(scale(other.spent[0]/100, 2), 28)
	f.add(scale(other.spent[1]/100, 1), 14)
	f.add(p.quick/80, 36)
	f.add(p.slow/64, 44)
	f.add(other.quick/128, 22)
	f.add(scale(p.mean/100, 3), 36)
	f.add(scale(p.least/100, 1)*btoi(p.readings > 6), 10)
	f.add(p.instantly/20, 13)

	f.add(scale(p.left/500, 3), 44)
	f.add(scale(p.left/one, 4)-scale(other.left/one, 4)+10, 21)
	f.add(scale(p.start/one, 4)-scale(p.left/one, 4), 24)
	f.add(scale(p.increment/one, 2), 11)
	f.add(scale(p.start/15000, 2), 20)
	f.add(min(p.readings, 8+p.readings/4), 28)
	f.add(min(scale(int64(after), 2), 13)*3+outcome, 42)
	// A player who will lose on time must spend it all in the moves that remain.
	f.add(min(scale(p.left/int64(after/2+1)/100, 3), 35)*2+btoi(outcome == 0), 72)

	f.add(scale(int64(move.surprise)/8, 2), 19)
	f.add(int(move.doubt)/64, 19)
	f.add(scale(int64(before.surprise)/16, 2), 17)
	f.add(int(before.doubt)/128, 10)
	f.add(int(k.game.at(t.ply-2).doubt)/128, 10)
	f.add(int(k.game.at(t.ply+2).doubt)/128, 10)
	f.add(scale(int64(k.game.at(t.ply+1).surprise)/32, 1)*2+btoi(k.game.at(t.ply+1).retakes), 16)
	f.add(move.action()*2+btoi(move.checks), 2*actions)
	f.add(before.action()*2+btoi(before.checks), 2*actions)
	f.add(signedScale(int64(int(move.balance)*sense(side)), 2)+8, 17)
	f.add(int(move.material)/6, 14)
	f.add((k.game.rating(side)-600)/150, 16)
	f.add(int(t.mark), 7)
	if k.examples == nil { // the players of the samples are of no use to others
		f.add(int(k.game.Names[side]%playerRows), playerRows)
	}
	k.look()
}

// playerRows is how many rows learn the habits of a block's players.
const playerRows = 128

// CodeClocks codes the times left after each move of a game, in milliseconds.
// It needs no Coder, and is safe for concurrent use. base is 0 if unknown.
// There must be a clock for each move; a decoder fills them in. Times are from
// 0 to under 10^17.
func (p *Priors) CodeClocks(c *coder.Coder, g *moves.Coded, base, increment int64, left []int64) error {
	if !c.Decoding() && slices.ContainsFunc(left, clockOutOfRange) {
		return errClockRange
	}
	var line game
	line.replay(g)
	k := clocks{net: p.full().clock.frozen()}
	k.startGame(&line, timeControl{base, increment})

	fitting := gridSet(clockGrids)
	for _, v := range left {
		fitting = fitting.holding(v)
	}
	step := thousandths
	for _, g := range []grid{wholes, tenths, hundredths} {
		if c.Bit(g == fitting.coarsest(), 3<<14) {
			step = g
			break
		}
	}
	for i, v := range left {
		v = k.codeClock(c, turn{ply: i}, step, v)
		if c.Decoding() && (clockOutOfRange(v) || c.Overrun()) {
			return errDamaged
		}
		if c.Decoding() {
			left[i] = v
		}
	}
	return nil
}

var errClockRange = errors.New("a clock is negative or too large")

func clockOutOfRange(left int64) bool { return left < 0 || left >= maxValue }

const clockGrids = 1<<thousandths | 1<<hundredths | 1<<tenths | 1<<wholes
