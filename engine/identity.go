package engine

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"slices"

	"github.com/ccompress/ccompress/board"
)

// MaxHash is the greatest Hash of [Options].
const MaxHash = 64

const maxName = 64 // bytes

// Options are the settings that change an engine's scores and can be chosen.
// The others are pinned or left at the engine's defaults. The zero value is the
// best for shallow searches.
type Options struct {
	// Hash is the size of the hash table in MiB, which is brought into the
	// range that the engine allows. A small one makes NewGame cheap.
	Hash int
}

func (o Options) validate() error {
	if o.Hash < 0 || o.Hash > MaxHash {
		return fmt.Errorf("engine hash size %d MiB is not between 0 and %d", o.Hash, MaxHash)
	}
	return nil
}

// An Identity tells engines apart by their behaviour.
type Identity struct {
	Name        string  // as the engine gives it, in up to 64 bytes of printable ASCII
	Options     Options // as they were set
	Fingerprint uint64  // a hash of its scores in a few fixed positions

	// Knight is its score for being a knight up, and is always positive.
	// Dividing by it makes the scores of different engines comparable.
	Knight Score
}

// String returns the name and the fingerprint.
func (id Identity) String() string {
	return fmt.Sprintf("%s (fingerprint %016x)", id.Name, id.Fingerprint)
}

// identify readies a new process, and checks that it repeats itself.
func (e *Engine) identify(options Options) (Identity, error) {
	id, err := e.handshake(options)
	if err != nil {
		return id, e.fail(err)
	}
	if id, err = e.probe(id); err != nil {
		return id, err
	}
	again, err := e.probe(id)
	if err == nil && again != id {
		err = e.fail(errors.New("does not repeat itself: it gave other scores when asked the same again"))
	}
	return id, err
}

// handshake learns the engine's name and options, and pins the latter.
func (e *Engine) handshake(options Options) (Identity, error) {
	id := Identity{Name: "unnamed engine"}
	if err := e.process.request([]byte("uci\n"), timeoutTicks); err != nil {
		return id, fmt.Errorf("does not speak UCI: %w", err)
	}
	for {
		line, err := e.process.readLine()
		if err != nil {
			return id, fmt.Errorf("does not speak UCI: %w", err)
		}
		w := words(line)
		switch string(w.next()) {
		case "id":
			if string(w.next()) == "name" && len(w) > 0 {
				id.Name = printable(w[1:], maxName)
				e.name = id.Name
			}
		case "option":
			name, o := parseOption(w)
			e.offers[name] = o
		case "uciok":
			id.Options, err = e.pinOptions(options)
			return id, err
		}
	}
}

// pinOptions sets every option that is known to make scores vary, or to keep
// the engine from giving them. It returns the options as set. The
// settings are part of format 1.
func (e *Engine) pinOptions(options Options) (Options, error) {
	multiPV := e.offers["multipv"]
	if multiPV.max < 2 {
		return options, errors.New("has no MultiPV option, so it cannot score more than one move")
	}
	var c []byte
	if e.hasOption("threads") {
		c = append(c, "setoption name Threads value 1\n"...)
	}
	if hash, ok := e.offers["hash"]; ok {
		options.Hash = max(min(options.Hash, hash.max), hash.min, 1)
		if err := options.validate(); err != nil {
			return options, err
		}
		c = fmt.Appendf(c, "setoption name Hash value %d\n", options.Hash)
	}
	if e.hasOption("ownbook") {
		c = append(c, "setoption name OwnBook value false\n"...)
	}
	c = fmt.Appendf(c, "setoption name MultiPV value %d\n", min(multiPV.max, maxMultiPV))
	return options, e.sendAndWait(c)
}

// A probe is a question whose answer goes into the fingerprint. The probes are
// part of format 1, as is the way from their scores to an Identity.
type probe struct {
	fen   string
	depth int
	moves int // how many legal moves to ask about, from the last
}

// In the first two probes, the side to move is a knight up and a knight down.
var probes = []probe{
	{"r1bq1rk1/ppp1bppp/4pn2/3p4/3P4/2N1PN2/PPP1BPPP/R1BQ1RK1 w - - 0 1", 1, maxMultiPV},
	{"r1bq1rk1/ppp1bppp/2n1pn2/3p4/3P4/4PN2/PPP1BPPP/R1BQ1RK1 w - - 0 1", 1, maxMultiPV},
	{"r3k2r/1pq2pb1/p1n1b1pp/3pP3/1P1p1B2/P2B1N1P/2Q2PP1/R3K2R w KQkq d6 0 1", 2, 8},
	{"2r3k1/1b3p1p/p2q2p1/1p1nN3/3P2Q1/1B5P/PP3PP1/4R1K1 b - - 7 1", 5, 3},
	{"8/1P3k2/5p2/p3pK2/P6r/6R1/6p1/8 b - - 0 1", 3, 12},
	{"8/5k2/3p4/1p1P1p2/1P3P2/3K4/8/8 w - - 30 1", 8, 3},
	{"1rkn1rbq/ppp2ppp/3npb2/3p4/3P1P2/2NN2P1/PPP1P1BP/1RK2RBQ w FBfb - 0 1", 2, 6},
}

// question returns the probe's position and moves.
func (p probe) question() (board.Position, []board.Move) {
	pos, err := board.ParseFEN(p.fen)
	if err != nil {
		panic(err) // the probes are constants
	}
	moves := pos.LegalMoves(nil)
	return pos, moves[max(len(moves)-p.moves, 0):]
}

// probe fills in what the engine's behaviour says about its identity.
func (e *Engine) probe(id Identity) (Identity, error) {
	hash := fnv.New64a()
	var best []Score
	e.NewGame()
	for _, p := range probes {
		pos, moves := p.question()
		scores := make([]Score, len(moves))
		if err := e.Score(&pos, moves, p.depth, scores); err != nil {
			return id, err
		}
		_ = binary.Write(hash, binary.LittleEndian, scores) // a hash takes any write
		best = append(best, slices.Max(scores))
	}
	id.Fingerprint = hash.Sum64()
	id.Knight = (best[0] - best[1]) / 2
	if id.Knight <= 0 || id.Knight > MaxCentipawns {
		id.Knight = 300 // it has no sense of material: take its centipawns at their word
	}
	return id, nil
}
