package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"

	"github.com/ccompress/ccompress/internal/archive"
	"github.com/ccompress/ccompress/internal/unpack"
)

// decompressFile serves -d and -t.
func (j *job) decompressFile(ctx context.Context, in *input) (err error) {
	if err := refusePacked(in); err != nil {
		return err
	}
	out := &output{Writer: io.Discard}
	if !j.test {
		if out, err = j.createOutput(ctx, in); err != nil {
			return err
		}
		defer out.discard()
	}
	var written counter
	losses, err := j.decode(ctx, in, io.MultiWriter(out, &written), out.terminal)
	if err != nil {
		return explainReadError(err, "")
	}
	for _, loss := range losses {
		j.con.report(inFile(in.name, explainLoss(loss)))
	}
	if len(losses) > 0 && written.Load() == 0 {
		return errors.New("nothing could be salvaged")
	}
	if err := j.finish(in, out, !j.test && j.mayRemove(in, out.isFile())); err != nil {
		return err
	}
	switch {
	case len(losses) > 0 && j.test:
		return fmt.Errorf("%s can be salvaged despite these faults", formatSize(written.Load()))
	case len(losses) > 0:
		return fmt.Errorf("salvaged %s despite these faults", formatSize(written.Load()))
	case j.test:
		j.reporter.tested(in.name, written.Load())
	case !out.terminal:
		j.reporter.decompressed(in.name, out.name, written.Load())
	}
	return nil
}

// decode writes what the flags ask for. Only --salvage has losses.
func (j *job) decode(ctx context.Context, in *input, w io.Writer, toTerminal bool) ([]archive.Loss, error) {
	options := j.coding.options
	bar := &progress{con: j.con, label: displayName(in.name), total: decodedSize(in), hidden: toTerminal}
	if j.games.isSet() {
		bar.total = func() (int64, bool) { return 0, false }
	}
	defer bar.start(&options)()

	switch {
	case j.salvage:
		options.Depth = j.coding.searchDepth() // in case the header is lost
		source, err := in.randomAccess()
		if err != nil {
			return nil, err
		}
		return archive.Salvage(ctx, w, source, source.Size(), options)
	case j.games.isSet():
		a, err := j.openArchive(in, options)
		if err != nil {
			return nil, err
		}
		defer a.Close()
		first, last := j.games.within(a.Games())
		return nil, a.CopyGames(ctx, w, first, last)
	}
	if err := checkNeeds(ctx, in, options); err != nil {
		return nil, err
	}
	unfinished, err := decodeAll(ctx, w, in, options)
	if unfinished {
		warnOfUnfinishedAppend(j.con, in.name)
	}
	return nil, err
}

// checkNeeds spares the user a long run that would fail at a late member.
func checkNeeds(ctx context.Context, in *input, options archive.Options) error {
	if !in.info.Mode().IsRegular() {
		return nil
	}
	source, err := in.randomAccess()
	if err != nil {
		return err
	}
	return archive.CheckNeeds(ctx, source, options)
}

func decodeAll(ctx context.Context, w io.Writer, source io.Reader, options archive.Options) (unfinishedAppend bool, err error) {
	r, err := archive.NewReader(ctx, source, options)
	if err != nil {
		return false, err
	}
	defer r.Close()
	if _, err := io.Copy(w, r); err != nil {
		return false, err
	}
	return r.UnfinishedAppend(), nil
}

// openArchive reads the input's index.
func (j *job) openArchive(in *input, options archive.Options) (*archive.Archive, error) {
	source, err := in.randomAccess()
	if err != nil {
		return nil, err
	}
	a, err := archive.Open(source, source.Size(), options)
	if err == nil && a.UnfinishedAppend() {
		warnOfUnfinishedAppend(j.con, in.name)
	}
	return a, err
}

func warnOfUnfinishedAppend(con *console, name string) {
	con.notef("%s: warning: an --append did not finish, so its games are not in the archive", displayName(name))
}

// decodedSize returns a function that looks the size up in the archive's index
// when it is first needed.
func decodedSize(in *input) func() (size int64, known bool) {
	return sync.OnceValues(func() (size int64, known bool) {
		return archive.TextSize(io.NewSectionReader(in.file, 0, in.size()))
	})
}

// refusePacked names the format of what another compressor has made.
func refusePacked(in *input) error {
	format, err := unpack.Detect(in.Reader)
	if format != nil {
		return withHint(fmt.Errorf("%w: this is %s data", archive.ErrNotArchive, format.Name),
			"ccompress --unpack makes an archive of the PGN inside")
	}
	return err
}

// explainReadError adds the user's next step to an error from reading an
// archive. The flags that name its engine and model start with prefix.
func explainReadError(err error, prefix string) error {
	switch {
	case errors.Is(err, errVerify):
		return err
	case errors.Is(err, archive.ErrWrongEngine):
		return withHint(err, "get that release and name it with --"+prefix+"engine; without that option, the kept copies are searched")
	case errors.Is(err, archive.ErrWrongModel):
		return withHint(err, "give --"+prefix+"model the file that the archive was made with")
	case errors.Is(err, archive.ErrTooNew):
		return withHint(err, "upgrade ccompress; if there is no newer release, the header is damaged, and -d --salvage gets past it")
	case errors.Is(err, archive.ErrOutputLimit):
		return withHint(err, "raise --max-output if you trust the archive")
	case errors.Is(err, archive.ErrDamaged), errors.Is(err, archive.ErrTruncated):
		return withHint(err, "ccompress -d --salvage writes the blocks that are still sound")
	}
	return err
}

// explainLoss adds a hint if the games are not lost for good.
func explainLoss(loss archive.Loss) error {
	if errors.Is(loss, archive.ErrWrongEngine) || errors.Is(loss, archive.ErrWrongModel) {
		return explainReadError(loss, "")
	}
	return loss
}

// A gameRange is the value of --games. Zero for last means up to the end.
type gameRange struct{ first, last int64 }

func (g gameRange) isSet() bool { return g.first > 0 }

// within gives an open range its end.
func (g gameRange) within(games int64) (first, last int64) {
	if g.last == 0 {
		return g.first, max(games, g.first)
	}
	return g.first, g.last
}

func (g *gameRange) parse(text string) error {
	from, to, isRange := strings.Cut(text, "-")
	if !isRange {
		to = from
	}
	first, ok := parseGameNumber(from)
	last, lastOK := parseGameNumber(to)
	if !ok || to != "" && (!lastOK || last < first) {
		return errors.New("want N, N-M or N-, where 1 <= N <= M")
	}
	*g = gameRange{first, last}
	return nil
}

func parseGameNumber(text string) (int64, bool) {
	n, err := strconv.ParseUint(text, 10, 63)
	return int64(n), err == nil && n > 0
}
