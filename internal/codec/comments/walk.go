package comments

import "github.com/ccompress/ccompress/board"

// A walk goes along one line, and compares its options with the memory.
type walk struct {
	sources  [3]*source // the commenting side's, the other's and the game's
	player   int
	pondered bool // the line is an engine's guess at the last move
	printed  bool // by an engine, in a kept shape

	steps  []step
	here   step
	known  [3]continuation // from this position; the zero value if none
	streak [3]int          // how many moves in a row have followed each source
	quiet  int             // plies since a capture or a pawn move
}

// playerClasses is how many sets of weights the players share, by a hash of the name.
const playerClasses = 16

// reach moves the walk to a position.
func (w *walk) reach(p *board.Position) {
	w.here, w.quiet = newStep(p, board.NoMove), p.QuietPlies()
	for i, s := range w.sources {
		if w.known[i] = *s.at(w.here.position); w.known[i].position != w.here.position || s.age(w.known[i].clock) == forgotten {
			w.known[i] = continuation{}
		}
	}
}

func (w *walk) play(p *board.Position, move board.Move) {
	for i, known := range w.known {
		w.streak[i] = (w.streak[i] + 1) * btoi(known.move == move)
	}
	w.steps = append(w.steps, newStep(p, move))
}

// ending tells, for each engine, whether its line ended or went on from here.
func (w *walk) ending() uint64 {
	ending := 0
	for _, known := range w.known[:2] {
		ending = ending*3 + btoi(known.clock != 0) + btoi(known.move != board.NoMove)
	}
	return uint64(ending)
}

// texture tells of the things at which a search stops: repetitions, the
// fifty-move rule, and the end of an exchange.
func (w *walk) texture() uint64 {
	repeats := 0
	for i := len(w.steps) - 4; i >= max(0, len(w.steps)-min(w.quiet, 16)); i -= 2 {
		repeats += btoi(w.steps[i].position == w.here.position)
	}
	return uint64(min(repeats, 2)<<4 | min(w.quiet, 2)<<2 | btoi(w.quiet >= 100)<<1 | int(w.here.ply-w.steps[0].ply)&1)
}

// stage sorts the moves of a line by how far into it they are.
func (w *walk) stage() int {
	if w.pondered {
		return stages - 1
	}
	return min(scale(int64(len(w.steps)), 1), stages-2)
}

const stages = 7

// guided has a bit for each source that has a move from this position.
func (w *walk) guided() int {
	bits := 0
	for _, known := range w.known {
		bits = bits<<1 | btoi(known.move != board.NoMove)
	}
	return bits
}

// trust returns the number of the weight that scales the ranker's logits.
func (w *walk) trust() int { return (w.stage()*2+btoi(w.guided() != 0))*2 + btoi(w.printed) }

const trusts = stages * 4

// describe gives each legal move its traits.
func (w *walk) describe(p *board.Position, legal []board.Move, options []option) {
	soonest := w.soonest(legal)
	guided, stage, last := w.guided(), w.stage(), lastTwo(w.steps)
	astray := btoi(guided == 0)
	for i, move := range legal {
		f := traitList{traits: &options[i].traits, size: trusts + btoi(w.printed)*chooserWeights/2}
		kind := p.At(move.From()).Kind()
		follows, held, arrives := 0, 0, 0
		for j, s := range w.sources {
			known, seen := &w.known[j], &s.moves[w.here.side][move.From()][move.To()]
			same, age := btoi(known.move == move), s.age(seen.clock)
			follows, held = follows<<1|same, held*3+(age+1)/2
			arrives = arrives<<1 | btoi(s.age(s.arrivals[w.here.side][kind][move.To()]) == latest && age != latest)
			if age == forgotten {
				f.add(0, 1+2*ages*distances)
				f.add(0, 1+2*2*4*4)
				continue
			}
			order := btoi(seen.ply > soonest[j][0]) + btoi(seen.ply > soonest[j][1]) + btoi(seen.ply > soonest[j][2])
			sequel := btoi(seen.before[0] == last[0])<<1 | btoi(seen.before[1] == last[1])
			f.add(1+(astray*ages+age)*distances+distanceClass(seen.ply-w.here.ply), 1+2*ages*distances)
			f.add(1+((astray*2+btoi(age == latest))*4+order)*4+sequel, 1+2*2*4*4)
		}
		f.add((stage*8+guided)*8+follows, stages*64)
		for j, known := range w.known[:2] {
			if known.move != move {
				f.add(0, 1+2*6*4*3)
				continue
			}
			fresh := btoi(w.sources[j].age(known.clock) == latest)
			f.add(1+((fresh*6+min(scale(int64(known.depth), 1), 5))*4+min(scale(int64(known.left)/2, 1), 3))*3+min(scale(int64(w.streak[j]), 1), 2), 1+2*6*4*3)
		}
		f.add((held*2+astray)*7+int(kind), 27*2*7)
		f.add((arrives*2+astray)*7+int(kind), 8*2*7)
		f.add(w.player*12+follows>>1*3+held/9, playerClasses*12)
	}
}

// soonest returns, for each source, the first three plies at which its latest
// line has one of the legal moves.
func (w *walk) soonest(legal []board.Move) (plies [3][3]int32) {
	for j, s := range w.sources {
		a, b, c := int32(1<<30), int32(1<<30), int32(1<<30)
		for _, move := range legal {
			if seen := &s.moves[w.here.side][move.From()][move.To()]; seen.clock == s.clock {
				a, b, c = min(a, seen.ply), min(b, max(a, seen.ply)), min(c, max(b, seen.ply))
			}
		}
		plies[j] = [3]int32{a, b, c}
	}
	return plies
}

const distances = 15

func distanceClass(plies int32) int {
	return max(-7, min(signedScale(int64(plies/2), 2)*5/6, 7)) + 7
}
