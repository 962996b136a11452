package export

import (
	"io"
	"slices"
	"sync"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress/zstd"
	"golang.org/x/sync/errgroup"

	"github.com/ccompress/ccompress/board"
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
	//lint:ignore SA1019 Its successor wants a Go type for the rows, and these columns are chosen at run time.
	file    *parquet.Writer
	group   *parquet.ConcurrentRowGroupWriter
	rows    int                       // in the group
	leaves  [][]*parquet.ColumnWriter // by column
	lists   []*parquetCell            // by column; nil for the others
	threads int
	flushed sync.Pool // of parquetRows
}

func newParquetWriter(w io.Writer, t *table, threads int) *parquetWriter {
	root := orderedGroup{Group: parquet.Group{}}
	options := []parquet.WriterOption{
		parquet.Compression(&zstd.Codec{Level: zstd.SpeedFastest}),
		// Every reader knows version 1 of pages, and plain or dictionary encoding.
		parquet.DataPageVersion(1), parquet.DefaultEncoding(&parquet.Plain),
	}
	for _, c := range t.columns {
		if c.kind == textListKind { // the least and the greatest move help no query
			options = append(options, parquet.SkipPageBounds(c.Name, "list", "element"), parquet.SkipPageStatistics(c.Name, "list", "element"))
		}
		root.Group[c.Name] = nodeOf(c)
		root.fields = append(root.fields, parquet.Group{c.Name: root.Group[c.Name]}.Fields()...)
	}
	file := parquet.NewWriter(w, append(options, parquet.NewSchema("games", root))...)
	p := &parquetWriter{table: t, file: file, group: file.BeginRowGroup(), threads: threads}
	leaves := p.group.ColumnWriters()
	for i := range t.columns {
		c := &t.columns[i]
		p.leaves, leaves = append(p.leaves, leaves[:c.leaves()]), leaves[c.leaves():]
		if p.lists = append(p.lists, nil); c.kind.isList() {
			p.lists[i] = newParquetCell(t, c)
		}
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

func (p *parquetWriter) NewRows() query.Rows {
	if rows, ok := p.flushed.Get().(*parquetRows); ok {
		return rows
	}
	rows := &parquetRows{parquetWriter: p, cells: slices.Clone(p.lists)}
	for i := range rows.cells {
		if rows.cells[i] == nil {
			rows.cells[i] = newParquetCell(p.table, &p.columns[i])
		}
	}
	return rows
}

func (p *parquetWriter) Close() error {
	if _, err := p.group.Commit(); err != nil {
		return err
	}
	return p.file.Close()
}

// parquetRows shred the tags at once, while they are in the processor's cache.
// The lists would take ten times the memory as values, so they wait for Flush.
type parquetRows struct {
	*parquetWriter
	cells []*parquetCell // by column; those of lists are the writer's
	count int
	games []game.Game // if there are lists

	// What the games' slices are cut from.
	moves  []board.Move
	clocks []int64
	evals  []game.Eval
}

// chess960Tags stand for those of a game that they would make Chess960.
var chess960Tags = []game.Tag{{Name: []byte("Variant"), Value: []byte("Chess960")}}

func (p *parquetRows) Add(number int64, g *game.Game) {
	hasLists := false
	for _, cell := range p.cells {
		if cell.column.kind.isList() {
			hasLists = true
		} else {
			cell.addRow(number, g)
		}
	}
	if p.count++; hasLists {
		kept := game.Game{Start: g.Start, Moves: keep(&p.moves, g.Moves), Clocks: keep(&p.clocks, g.Clocks), Evals: keep(&p.evals, g.Evals)}
		if g.IsChess960() {
			kept.Tags = chess960Tags
		}
		p.games = append(p.games, kept)
	}
}

// keep appends items to a store, and returns their copy there.
func keep[T any](store *[]T, items []T) []T {
	*store = append(*store, items...)
	return (*store)[len(*store)-len(items):]
}

func (p *parquetRows) writeColumn(i int) error {
	const inCache = 1024 // values
	cell := p.cells[i]
	for j := 0; j < len(p.games) && cell.column.kind.isList(); j++ {
		if cell.addRow(0, &p.games[j]); len(cell.values[0]) >= inCache {
			if err := cell.writeTo(p.leaves[i]); err != nil {
				return err
			}
		}
	}
	return cell.writeTo(p.leaves[i])
}

func (p *parquetRows) Flush() error {
	defer p.recycle()
	var columns errgroup.Group
	columns.SetLimit(p.threads)
	for i := range slices.Backward(p.cells) { // the lists, which take longest, come last
		columns.Go(func() error { return p.writeColumn(i) })
	}
	if err := columns.Wait(); err != nil {
		return err
	}
	if p.rows += p.count; p.rows < rowGroupRows && p.group.Size() < rowGroupBytes {
		return nil
	}
	p.rows = 0
	_, err := p.group.Commit()
	return err
}

func (p *parquetRows) recycle() {
	p.count, p.games, p.moves, p.clocks, p.evals = 0, p.games[:0], p.moves[:0], p.clocks[:0], p.evals[:0]
	p.flushed.Put(p)
}
