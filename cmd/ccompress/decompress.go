package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/ccompress/ccompress/internal/archive"
	"github.com/ccompress/ccompress/internal/files/unpack"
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
	options := j.settings.options
	bar := &progress{con: j.con, label: displayName(in.name), total: decodedSize(in), hidden: toTerminal}
	if j.games != nil {
		bar.total = unknownTotal
	}
	defer bar.start(&options)()

	switch {
	case j.salvage:
		options.Depth = j.settings.searchDepth(j.settings.requested()) // in case the header is lost
		source, err := in.randomAccess()
		if err != nil {
			return nil, err
		}
		return archive.Salvage(ctx, w, source, source.Size(), options)
	case j.games != nil:
		a, err := j.openArchive(in, options)
		if err != nil {
			return nil, err
		}
		defer a.Close()
		return nil, copyGames(ctx, w, a, j.games, options)
	}
	if err := checkNeeds(ctx, in, options); err != nil {
		return nil, err
	}
	unfinished, err := archive.Decompress(ctx, w, in, options)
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
	con.warnf("%s: warning: an --append did not finish, so its games are not in the archive", displayName(name))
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
	if format == nil || format == unpack.CCZ {
		return err
	}
	err = fmt.Errorf("%w: this is %s data", archive.ErrNotArchive, format.Name)
	if format.Readable() {
		return withHint(err, "ccompress --unpack makes an archive of the PGN inside")
	}
	return err
}
