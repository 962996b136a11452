package tags

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/ccompress/ccompress/coder"
	"github.com/ccompress/ccompress/internal/codec/mix"
)

// A standing is what is known of a player's rating.
type standing struct {
	rating  int // in the latest game; 0 if unknown
	before  int // in the game before that
	change  int // by the latest game
	factor  int // the change for a whole point of surprise, in 16ths; 0 if unknown
	drift   int // how far the rating last was from its prediction
	unrated bool

	changes  int // how many the factor rests on
	evidence int // their surprises, in 256ths
	miss     int // how far the last change was from its prediction
}

// ratings is what the block has shown of ratings at large.
type ratings struct {
	results  uint64    // three bits a game
	mean     int       // above usualRating, in 16ths
	records  [3]record // for White, for Black, and with the opponent's rating known
	drifts   uint64    // one bit a known player: whether the rating was off
	shared   int       // above 0 if a rating goes on from one event to another
	spurned  [2]int    // what the other answer to that would predict, or 0
	backward int       // above 0 if the games run from the latest to the earliest

	// The values that have been used.
	ratingTexts [maxRating + 1]*value
	changeTexts [2*maxRating + 1]*value
}

const (
	maxRating   = 4095
	usualRating = 1800
	usualFactor = 12 * 16
)

// parseRating reads a rating that is written the usual way.
func parseRating[T string | []byte](text T) (rating int, ok bool) {
	if len(text) == 0 || len(text) > 4 || text[0] == '0' {
		return 0, false
	}
	for i := range len(text) {
		if !isDigit(text[i]) {
			return 0, false
		}
		rating = rating*10 + int(text[i]-'0')
	}
	if rating > maxRating {
		return 0, false
	}
	return rating, true
}

// parseChange reads a rating change that is written the usual way, with a sign.
func parseChange(text []byte) (change int, ok bool) {
	if len(text) < 2 || text[0] != '+' && text[0] != '-' {
		return 0, false
	}
	change, ok = parseRating(text[1:])
	if text[0] == '-' {
		change = -change
	}
	return change, ok || string(text) == "+0"
}

func (p *headPass) codeRating(f *field, want *Tag) *value {
	e := p.seats[f.side]
	rating, ok := parseRating(textOf(want))
	state := mix.Hash(f.topic.hash, bit(e.rating == 0), bit(e.unrated))
	e.unrated = !p.mix.Flag(p.c, kindRegular, ok, state, mix.Hash(state, p.event.hash), mix.Hash(state, bit(p.seats[0].unrated), uint64(f.side)))
	if e.unrated {
		return p.general(f, want, e.name.hash, [2]uint64{})
	}
	if e.before = e.rating; e.rating == 0 {
		rating = p.newRating(f.side, rating)
	} else {
		rating = p.nextRating(e, f.side, rating)
	}
	if rating < 1 || rating > maxRating {
		return p.fail()
	}
	e.rating, e.change = rating, 0
	if p.ratingTexts[rating] == nil {
		p.ratingTexts[rating] = &value{text: strconv.Itoa(rating), hash: uint64(rating) + 2}
	}
	return p.ratingTexts[rating]
}

// newRating codes a player's first rating, from whichever nearby one has been
// closest of late.
func (p *headPass) newRating(side, rating int) int {
	mean := usualRating + p.mean/16
	bases := [4]int{mean, p.pool.previous[0].rating, p.pool.previous[1].rating, p.seats[1-side].rating}
	record := &p.records[side]
	if bases[3] != 0 {
		record = &p.records[2]
	}
	for i, b := range bases {
		if b == 0 {
			bases[i] = mean
		}
	}
	best, miss := record.best(len(bases))
	base, points := bases[best], uint64(p.outcome.points(side))
	source := mix.Hash(uint64(best), bit(base == mean))
	rating = base + int(clamp(p.mix.Int(p.c, kindNewRating, int64(rating-base),
		mix.Hash(miss, points),
		mix.Hash(source, points, uint64(p.pool.format), uint64(min(p.pool.rounds, 2))),
		mix.Hash(source, p.event.hash),
		mix.Hash(source, uint64(base/128)),
		mix.Hash(source, uint64(signedScale((base-mean)/32)), uint64(p.pool.format))), maxRating+1))
	for i, b := range bases {
		record.note(i, int64(rating-b))
	}
	p.mean += rating - mean
	return rating
}

// weighElsewhere serves a player who comes back from another event. Whether
// events share ratings shows as the block goes on.
func (p *headPass) weighElsewhere(side int, elsewhere *entrant) {
	e := p.seats[side]
	if p.spurned[side] = 0; elsewhere == nil || elsewhere == e || e.games == 0 {
		return
	}
	if p.spurned[side] = p.expected(&elsewhere.standing); p.shared > 0 {
		p.spurned[side], e.standing = p.expected(&e.standing), elsewhere.standing
	}
}

// expected returns the rating that should follow a standing.
func (r *ratings) expected(s *standing) int {
	if r.backward > 0 {
		return s.rating
	}
	return s.rating + s.change
}

// nextRating codes a known player's rating.
func (p *headPass) nextRating(e *entrant, side, rating int) int {
	base := p.expected(&e.standing)
	// Where a game's own change is in its rating, this says how large it is.
	gain := clamp(p.surprise(side)*max(e.factor, 16*16)>>20, 64)
	if p.seats[1-side].rating == 0 {
		gain = 100 + p.outcome.points(side)
	}
	state := mix.Hash(bit(e.games == 0), bit(e.change != 0), bit(p.backward > 0), bit(p.spurned[side] != 0))
	drift := int(clamp(p.mix.Int(p.c, kindRating, int64(rating-base),
		mix.Hash(state, p.drifts&3, uint64(p.outcome.points(side))),
		mix.Hash(state, p.drifts&0xff),
		mix.Hash(state, uint64(gain), bit(p.drifts&15 != 0)),
		mix.Hash(state, bitLength(e.drift), bitLength(e.factor), uint64(p.outcome.points(side))),
		mix.Hash(state, uint64(scale(p.pool.games-e.game)), bitLength(e.change), bit(p.drifts&15 != 0)),
		mix.Hash(state, uint64(side), uint64(clamp(p.seats[0].drift, 32)), uint64(min(e.streak, 1))),
		mix.Hash(state, p.event.hash)), 2*maxRating))
	e.drift, p.drifts = drift, p.drifts<<1|bit(drift != 0)
	if other := p.spurned[side]; other != 0 && other != base {
		wrong := abs(base+drift-other) < abs(drift)
		p.shared = clamp(p.shared+2*int(bit(wrong == (p.shared <= 0)))-1, 8)
	}
	return base + drift
}

// surprise returns a side's score less what the ratings expect, in 65536ths.
func (p *headPass) surprise(side int) int {
	const logitsPer100 = 213 // 400 points are odds of 10
	gap := p.seats[side].rating - p.seats[1-side].rating
	return p.outcome.points(side)<<15 - int(coder.Squash(gap*logitsPer100/100))
}

// codeChange codes a rating change as the surprise of the result times the
// player's factor. In games that run backward, the next rating has told it.
func (p *headPass) codeChange(f *field, want *Tag) *value {
	e, opponent := p.seats[f.side], p.seats[1-f.side]
	change, ok := parseChange(textOf(want))
	state := mix.Hash(f.topic.hash, uint64(f.side), bit(f.side == 1 && p.previous == absent))
	if !p.mix.Flag(p.c, kindRegular, ok, state, mix.Hash(state, p.event.hash), mix.Hash(state, uint64(p.outcome), bit(e.unrated))) {
		return p.general(f, want, 0, [2]uint64{})
	}
	surprise, implied := p.surprise(f.side), e.before-e.rating
	predicted := surprise * cmp.Or(e.factor, usualFactor) >> 18 // in quarters
	if e.before != 0 && p.backward > 0 && p.mix.Flag(p.c, kindImplied, change == implied,
		uint64(signedScale(implied-predicted/4)), mix.Hash(uint64(scale(p.pool.games-e.game)), bit(e.games == 0)), uint64(p.backward)) {
		change = implied
	} else {
		change = p.predictedChange(e, opponent, f.side, predicted, change)
	}
	if abs(change) > maxRating {
		return p.fail()
	}
	if e.before != 0 && (change == implied) != (e.drift == 0) {
		p.backward = clamp(p.backward+2*int(bit(change == implied))-1, 8)
	}
	e.learn(change, surprise)
	v := &p.changeTexts[change+maxRating]
	if *v == nil {
		*v = &value{text: fmt.Sprintf("%+d", change), hash: uint64(change + 2*maxRating)}
	}
	return *v
}

func (p *headPass) predictedChange(e, opponent *entrant, side, predicted, change int) int {
	// Mirroring losses lets them share what is learned of wins.
	sign := 1
	if predicted < 0 {
		sign = -1
	}
	quarters := predicted * sign
	base := (quarters + 2) / 4
	known := uint64(min(e.changes, 3))
	other := uint64(1 << 20)
	if side == 1 {
		other = uint64(clamp(abs(opponent.change)-base, 20))
	}
	fine := uint64(min(quarters, 64+quarters/16))
	miss := p.mix.Int(p.c, kindChange, int64(change*sign-base),
		mix.Hash(min(known, 1), uint64(scale(base))),
		mix.Hash(known, fine),
		mix.Hash(known, uint64(scale(e.factor/32)), uint64(quarters&3), uint64(sign)),
		mix.Hash(min(known, 1), other, uint64(scale(base))),
		mix.Hash(min(known, 1), uint64(scale(base)), bit(e.rating == 1500), p.event.hash),
		mix.Hash(known, uint64(signedScale(e.miss)), bitLength(e.drift), bitLength(base)))
	e.miss = int(clamp(miss, 2*maxRating+1<<12))
	return (base + e.miss) * sign
}

// learn refines the factor by a change. Small surprises say little of it.
func (s *standing) learn(change, surprise int) {
	s.change = change
	weight := abs(surprise) >> 8
	if weight < 16 {
		return
	}
	seen := min(abs(change)<<12/weight, 1<<14)
	// A high factor is a new player's, and falls fast.
	if s.factor > 40*16 || abs(seen-s.factor)*weight > 3<<12 {
		s.evidence /= 8
	}
	s.factor = max((s.factor*s.evidence+seen*weight)/(s.evidence+weight), 1)
	s.evidence, s.changes = min(s.evidence+weight, 600), s.changes+1
}
