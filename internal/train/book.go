package train

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/ccompress/ccompress/internal/codec/nn"
	"github.com/ccompress/ccompress/internal/codec/policy"
)

const (
	bookEntries = 150_000
	// minSeen is the fewest games that can earn a position a place in the book.
	minSeen = 4
)

// A page is a position that might go in the book.
type page struct {
	key     uint64
	tallies []policy.Tally
	gain    float64 // bits saved for each entry
}

// writeBook keeps the positions where counts of moves add the most to the net.
func (r *run) writeBook(ctx context.Context, studied, held []*game) error {
	studied = distinct(studied)
	t := newTrainer(bookCourse(nil), r.weights, studied, r.Threads, r.Seed, false)
	w, counted := t.workers[0], countOpenings(studied)
	var pages []page
	for i, g := range studied {
		r.Progress(Book, i, len(studied))
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		w.sample.walkOpening(g, func(key uint64) {
			if tallies, ok := counted[key]; ok {
				delete(counted, key)
				pages = append(pages, w.appraise(key, tallies))
			}
		})
	}
	slices.SortStableFunc(pages, func(a, b page) int { return cmp.Compare(b.gain, a.gain) })
	kept, entries := map[uint64][]policy.Tally{}, 0
	for _, p := range pages {
		if entries += len(p.tallies); p.gain <= 0 || entries > bookEntries {
			break
		}
		kept[p.key] = p.tallies
	}
	r.book = policy.NewBook(kept)
	t.course = bookCourse(r.book)
	r.Report("net with book", t.measure(held, r.corpus.files))
	return nil
}

func (s *sample) walkOpening(g *game, visit func(key uint64)) {
	opening := *g
	opening.moves = g.moves[:min(len(g.moves), max(0, 2*(policy.LastBookMove-g.start.MoveNumber()+1)))]
	s.walk(&opening, g.past, 0, 1, func() { visit(policy.BookKey(&s.position, &s.past)) })
}

// countOpenings tallies the moves of each position that is seen often enough.
// Most are seen once, so sorting takes far less memory than a map would.
func countOpenings(games []*game) map[uint64][]policy.Tally {
	type play struct {
		key  uint64
		move uint8
	}
	var plays []play
	var s sample
	for _, g := range games {
		s.walkOpening(g, func(key uint64) {
			if s.played <= math.MaxUint8 {
				plays = append(plays, play{key, uint8(s.played)})
			}
		})
	}
	slices.SortFunc(plays, func(a, b play) int { return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.move, b.move)) })

	counted := map[uint64][]policy.Tally{}
	var tallies []policy.Tally
	for i, p := range plays {
		if len(tallies) == 0 || tallies[len(tallies)-1].Move != int(p.move) {
			tallies = append(tallies, policy.Tally{Move: int(p.move)})
		}
		tallies[len(tallies)-1].Count++
		if i+1 == len(plays) || plays[i+1].key != p.key {
			if policy.Sum(tallies) >= minSeen {
				counted[p.key] = slices.Clone(tallies)
			}
			tallies = tallies[:0]
		}
	}
	return counted
}

// appraise drops the moves that are too rare to be worth an entry, and measures
// the rest by what each game would have saved from a book made of the others.
func (w *worker) appraise(key uint64, all []policy.Tally) page {
	s, seen := &w.sample, policy.Sum(all)
	weights := make([]uint32, len(s.moves))
	total := nn.Exponentiate(weights, w.net.Score(w.weights, &s.position, &s.past, s.moves, policy.Studious))
	all = slices.DeleteFunc(all, func(t policy.Tally) bool { return t.Move >= len(weights) })
	rare := func(count uint32) bool { return uint64(count) <= seen/200 }
	p := page{key: key, tallies: slices.DeleteFunc(slices.Clone(all), func(t policy.Tally) bool { return rare(t.Count) })}

	share := float64(policy.BookShare(seen-1, &s.position, &s.past)) / 65536
	for _, t := range all {
		byNet, byBook := float64(weights[t.Move])/float64(total), float64(t.Count-1)/float64(seen-1)
		if rare(t.Count - 1) {
			byBook = 0
		}
		p.gain += float64(t.Count) * math.Log2(1-share+share*byBook/byNet)
	}
	p.gain /= float64(max(len(p.tallies), 1))
	return p
}

// bookCourse measures the net with a book. It has nothing to learn.
func bookCourse(book policy.Book) course {
	return course{study: func(w *worker, _ bool) float64 {
		s := &w.sample
		weights := make([]uint32, len(s.moves))
		total := nn.Exponentiate(weights, w.net.Score(w.weights, &s.position, &s.past, s.moves, policy.Studious))
		total = policy.BlendBook(weights, total, book.Find(nil, &s.position, &s.past, len(s.moves)), &s.position, &s.past)
		return math.Log2(float64(total) / float64(weights[s.played]))
	}}
}
