package archive

import (
	"context"
	"io"

	"github.com/ccompress/ccompress/internal/container"
)

// TextSize returns the length of an archive's text, if its indexes are intact.
func TextSize(file *io.SectionReader) (size int64, known bool) {
	for m := range container.Outline(file) {
		size, known = size+m.Size, m.Offset == 0
	}
	return size, known
}

// CheckNeeds reports a missing engine or model now, which a Reader would find
// only on reaching the member that needs it. It leaves damage to the Reader.
func CheckNeeds(ctx context.Context, file *io.SectionReader, o Options) error {
	if _, known := TextSize(file); !known {
		return nil // what ends the file may be the text of a stored block
	}
	work, err := newWorkers(ctx, o)
	if err != nil {
		return err
	}
	defer work.stop(errClosed)
	d := decoder{workers: work}
	for m := range container.Outline(file) {
		if err := d.prepare(m.Header); err != nil {
			return err
		}
	}
	return nil
}
