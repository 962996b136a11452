package export

import (
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress/zstd"
	"golang.org/x/sync/errgroup"

	"github.com/ccompress/ccompress/internal/game"
	"github.com/ccompress/ccompress/internal/query"
)

// A row group ends at either bound. It is held in memory until then, and its
// description until the file ends, so it should be neither large nor small.
const (
	rowGroupRows  = 1 << 17
	rowGroupBytes = 32 << 20
)

// A parquetWriter encodes each column on a thread. A row group for each batch
// would be simpler, but a file has room for only 32,767 of them.
type parquetWriter struct {
	*table
	file    *parquet.Writer
	group   *parquet.ConcurrentRowGroupWriter
	rows    int // in the group
	cells   []*parquetCell
	threads int
}

func newParquetWriter(w io.Writer, t *table, threads int) *parquetWriter {
	root := orderedGroup{Group: parquet.Group{}}
	for _, c := range t.columns {
		root.Group[c.Name] = nodeOf(c)
		root.fields = append(root.fields, parquet.Group{c.Name: root.Group[c.Name]}.Fields()...)
	}
	file := parquet.NewWriter(w, parquet.NewSchema("games", root),
		parquet.Compression(&zstd.Codec{Level: zstd.SpeedFastest}),
		// Every reader knows version 1 of pages, and plain or dictionary encoding.
		parquet.DataPageVersion(1), parquet.DefaultEncoding(&parquet.Plain))
	p := &parquetWriter{table: t, file: file, group: file.BeginRowGroup(), threads: threads}
	leaves := p.group.ColumnWriters()
	for i := range t.columns {
		cell := newParquetCell(t, &t.columns[i], leaves)
		p.cells, leaves = append(p.cells, cell), leaves[len(cell.leaves):]
	}
	return p
}

// An orderedGroup keeps its fields in the order given, where a Group sorts them.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

func nodeOf(c Column) parquet.Node {
	switch c.kind {
	case integerKind:
		if c.tag == "" {
			return parquet.Optional(parquet.Int(64))
		}
		return parquet.Optional(parquet.Int(32))
	case dateKind:
		return parquet.Optional(parquet.Date())
	case tagsKind:
		return parquet.Map(parquet.String(), parquet.String())
	case textListKind:
		return parquet.List(parquet.Encoded(parquet.String(), &parquet.RLEDictionary))
	case integerListKind:
		return parquet.List(parquet.Optional(parquet.Int(32)))
	case secondsListKind:
		return parquet.List(parquet.Optional(parquet.Encoded(parquet.Leaf(parquet.DoubleType), &parquet.RLEDictionary)))
	}
	return parquet.Optional(parquet.String())
}

func (p *parquetWriter) NewRows() query.Rows { return &parquetRows{parquetWriter: p} }

func (p *parquetWriter) Close() error {
	if _, err := p.group.Commit(); err != nil {
		return err
	}
	return p.file.Close()
}

type parquetRows struct {
	*parquetWriter
	games []numbered
}

type numbered struct {
	number int64
	game   *game.Game
}

func (p *parquetRows) Add(number int64, g *game.Game) {
	if g != nil {
		g = g.Clone()
	}
	p.games = append(p.games, numbered{number, g})
}

func (p *parquetRows) Flush() error {
	var columns errgroup.Group
	columns.SetLimit(p.threads)
	for _, cell := range slices.Backward(p.cells) { // the lists, which take longest, come last
		columns.Go(func() error { return cell.write(p.games) })
	}
	if err := columns.Wait(); err != nil {
		return err
	}
	if p.rows += len(p.games); p.rows < rowGroupRows && p.group.Size() < rowGroupBytes {
		return nil
	}
	p.rows = 0
	_, err := p.group.Commit()
	return err
}
