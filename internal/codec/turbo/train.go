package turbo

import (
	"math"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/internal/codec/turbo/rans"
)

// A Trainer counts moves, to make the embedded tables.
type Trainer struct {
	counts [len(contextMap)][64]uint32
}

// Add counts a game's moves, up to any null move.
func (t *Trainer) Add(start *board.Position, moves []board.Move) {
	fillTables()
	var p position
	p.setUp(start)
	for _, m := range moves {
		if m == board.NullMove {
			return
		}
		m = p.turned(m)
		code := p.mover().describe(m)
		t.counts[targetContexts+p.context][code.symbol]++
		if code.symbol >= firstChoice {
			t.counts[code.context][code.target]++
		}
		p.play(m)
	}
}

// alphabet returns how many symbols a context has.
func alphabet(context int) int {
	if context < targetContexts {
		return max(context/64%targetCounts, 1)
	}
	return int(pieceSymbols)
}

// A cluster is contexts with one alphabet that share a table.
type cluster struct {
	contexts []int
	counts   rans.Counts
	costs    []float64 // of each symbol, in bits
}

func (t *Trainer) newCluster(size int, contexts ...int) *cluster {
	c, total := &cluster{contexts: contexts, costs: make([]float64, size)}, 0.0
	for symbol := range size {
		c.counts[symbol] = 1
		for _, context := range contexts {
			c.counts[symbol] += t.counts[context][symbol]
		}
		total += float64(c.counts[symbol])
	}
	for symbol := range size {
		c.costs[symbol] = math.Log2(total / float64(c.counts[symbol]))
	}
	return c
}

// cost returns the bits that a context's symbols take in a cluster.
func (t *Trainer) cost(context int, c *cluster) (bits float64) {
	for symbol, cost := range c.costs {
		bits += float64(float64(t.counts[context][symbol]) * cost) // not fused, on any processor
	}
	return bits
}

// refine is a step of k-means: each context goes to the cluster that codes it best.
func (t *Trainer) refine(clusters []*cluster, size int) {
	members := make([][]int, len(clusters))
	for _, c := range clusters {
		if len(c.costs) != size {
			continue
		}
		for _, context := range c.contexts {
			best, least := 0, math.Inf(1)
			for i, other := range clusters {
				if len(other.costs) == size {
					if cost := t.cost(context, other); cost < least {
						best, least = i, cost
					}
				}
			}
			members[best] = append(members[best], context)
		}
	}
	for i, c := range clusters {
		if len(c.costs) == size {
			clusters[i] = t.newCluster(size, members[i]...)
		}
	}
}

// Tables returns the contents of moves.bin. It begins with a cluster for each
// alphabet, and founds each further one on the context that fits its own worst.
func (t *Trainer) Tables() []byte {
	fillTables()
	stored, alone := make([]byte, len(contextMap)), map[int]float64{}
	var clusters []*cluster
	for size := 1; size <= int(pieceSymbols); size++ {
		var seen []int
		used := false
		for context := range t.counts {
			if alphabet(context) == size {
				stored[context], used = byte(len(clusters)), true
				if t.counts[context] != [64]uint32{} {
					seen, alone[context] = append(seen, context), t.cost(context, t.newCluster(size, context))
				}
			}
		}
		if used {
			clusters = append(clusters, t.newCluster(size, seen...))
		}
	}
	for len(clusters) < len(moveTables) {
		worst, most := 0, math.Inf(-1)
		for _, c := range clusters {
			for _, context := range c.contexts {
				if excess := t.cost(context, c) - alone[context]; excess > most {
					worst, most = context, excess
				}
			}
		}
		founded := t.newCluster(alphabet(worst), worst)
		founded.contexts, clusters = nil, append(clusters, founded)
		for range 3 {
			t.refine(clusters, alphabet(worst))
		}
	}
	for i, c := range clusters {
		for _, context := range c.contexts {
			stored[context] = byte(i)
		}
		stored = c.counts.AppendTable(stored)
	}
	return stored
}
