package train

import (
	"bufio"
	"encoding/gob"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"time"

	"github.com/ccompress/ccompress/internal/codec/policy"
	"github.com/ccompress/ccompress/internal/files/safefile"
)

// A checkpoint is how far a run has come. Going on from it gives the same model
// as a run that was never interrupted. It is stored as a gob, so the names of
// its fields, and of those of state, are part of the file.
type checkpoint struct {
	Job    string // what was asked for
	Model  []byte
	Done   []string // the names of the finished tasks
	Step   int      // of the next task
	States [policy.NumTables]state
}

// ErrOtherJob reports a checkpoint that cannot serve this run.
var ErrOtherJob = errors.New("the checkpoint is damaged, or is from other games or options")

func (r *run) job() string {
	var games uint64
	for _, g := range r.corpus.games {
		games = games*31 + g.id
	}
	base := crc32.ChecksumIEEE(policy.Encode(&r.Base.Stored, r.Base.Book))
	return fmt.Sprint(games, base, r.Parts, r.Scratch, r.Epochs, r.Seed, r.EnginePlies)
}

func (r *run) save() error {
	r.reached.Job, r.reached.Model = r.job(), policy.Encode(r.weights, r.book)
	f, err := safefile.Create(r.Checkpoint, safefile.Replace)
	if err != nil {
		return err
	}
	defer f.Discard()
	if err := gob.NewEncoder(f).Encode(&r.reached); err != nil {
		return err
	}
	r.saved = time.Now()
	return f.Commit()
}

func (r *run) resume() error {
	f, err := os.Open(r.Checkpoint)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer f.Close()
	if gob.NewDecoder(bufio.NewReader(f)).Decode(&r.reached) != nil || r.reached.Job != r.job() {
		return ErrOtherJob
	}
	model, err := policy.Decode(r.reached.Model)
	if err != nil {
		return ErrOtherJob
	}
	r.weights, r.book = model.Aligned(), model.Book
	return nil
}

// restore takes over a checkpoint's states, if they fit.
func (t *trainer) restore(states *[policy.NumTables]state) error {
	for _, id := range t.tables {
		from, to := states[id], t.states[id]
		if copy(to.Exact, from.Exact)+copy(to.Mean, from.Mean)+copy(to.Square, from.Square) != 3*len(to.Exact) {
			return ErrOtherJob
		}
	}
	return nil
}
