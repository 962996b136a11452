package train

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/ccompress/ccompress/engine"
	"golang.org/x/sync/errgroup"
)

// score gives each game the engine's scores at depth 1 for all its legal moves.
// They do not depend on the network, so a cache serves every later run.
func (r *run) score(ctx context.Context, games []*game) error {
	cache, known, err := openCache(r.Cache, fmt.Sprintf("scores-%016x", r.Pool.Identity().Fingerprint))
	if err != nil {
		return err
	}
	defer cache.Close()
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(r.Pool.Size())
	var writing sync.Mutex
	for i, g := range games {
		r.Progress("engine scores", i, len(games))
		if g.scores = known[g.id]; len(g.scores) == len(g.moves) {
			continue
		}
		group.Go(func() error {
			if err := r.scoreGame(ctx, g); err != nil {
				return err
			}
			writing.Lock()
			defer writing.Unlock()
			_, err := cache.Write(record(g))
			return err
		})
	}
	return group.Wait()
}

func (r *run) scoreGame(ctx context.Context, g *game) error {
	e, err := r.Pool.Acquire(ctx)
	if err != nil {
		return err
	}
	defer r.Pool.Release(e)
	g.scores = make([][]engine.Score, len(g.moves))
	var s sample
	s.walk(g, g.past, 0, 1, func() {
		if err == nil && engine.CanScore(&s.position) {
			g.scores[s.ply] = make([]engine.Score, len(s.moves))
			err = e.Score(&s.position, s.moves, 1, g.scores[s.ply])
		}
	})
	return err
}

// record returns a game's entry in the cache: a length and a checksum, then
// the game's id and, for each ply, a count and so many scores.
func record(g *game) []byte {
	body := binary.LittleEndian.AppendUint64(nil, g.id)
	for _, scores := range g.scores {
		body = binary.AppendVarint(body, int64(len(scores)))
		for _, s := range scores {
			body = binary.AppendVarint(body, int64(s))
		}
	}
	head := binary.LittleEndian.AppendUint32(nil, uint32(len(body)))
	return append(binary.LittleEndian.AppendUint32(head, crc32.ChecksumIEEE(body)), body...)
}

// openCache reads the intact records, and cuts off what a killed run left after them.
func openCache(dir, name string) (*os.File, map[uint64][][]engine.Score, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, nil, err
	}
	f, err := os.OpenFile(filepath.Join(dir, name), os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, nil, err
	}
	data, readErr := io.ReadAll(f)
	known, intact := readRecords(data)
	_, seekErr := f.Seek(intact, io.SeekStart)
	if err = errors.Join(readErr, seekErr); err == nil {
		err = f.Truncate(intact)
	}
	if err != nil {
		f.Close()
		return nil, nil, err
	}
	return f, known, nil
}

func readRecords(data []byte) (known map[uint64][][]engine.Score, intact int64) {
	known = map[uint64][][]engine.Score{}
	for len(data) >= 8 {
		length, sum := int64(binary.LittleEndian.Uint32(data)), binary.LittleEndian.Uint32(data[4:])
		if data = data[8:]; length < 8 || length > int64(len(data)) || crc32.ChecksumIEEE(data[:length]) != sum {
			break
		}
		known[binary.LittleEndian.Uint64(data)] = readScores(bytes.NewReader(data[8:length]))
		data, intact = data[length:], intact+8+length
	}
	return known, intact
}

func readScores(r *bytes.Reader) (plies [][]engine.Score) {
	for r.Len() > 0 {
		count, _ := binary.ReadVarint(r)
		scores := make([]engine.Score, min(max(count, 0), int64(r.Len())))
		for i := range scores {
			s, _ := binary.ReadVarint(r)
			scores[i] = engine.Score(s)
		}
		plies = append(plies, scores)
	}
	return plies
}
