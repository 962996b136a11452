// Benchmark runs ccompress beside zstd, xz and zpaq on a folder of PGN files.
// It gives each one thread, checks each round trip, and prints Markdown tables
// of sizes and speeds. With -jobs it times reading, searching and exporting one
// large Lichess file instead, beside zstd, awk and pgn-extract.
//
//	go build ./cmd/ccompress
//	go run ./internal/cmd/benchmark -program ./ccompress FOLDER
//	go run ./internal/cmd/benchmark -program ./ccompress -jobs -tools turbo,fast,net FILE
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("benchmark: ")
	program := flag.String("program", "ccompress", "the ccompress `binary` to measure")
	names := flag.String("tools", "zstd,xz,zpaq,turbo,fast,net,engine", "the other compressors and the codecs to run, as a `list`")
	runs := flag.Int("runs", 3, "take the best time of `n` runs; engine runs once")
	timeJobs := flag.Bool("jobs", false, "time the jobs of reading one file, for the codecs among the tools")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: benchmark [flags] FOLDER, or benchmark -jobs [flags] FILE")
		flag.PrintDefaults()
	}
	flag.Parse()
	if flag.NArg() != 1 || *runs < 1 {
		flag.Usage()
		os.Exit(2)
	}
	tools, err := findTools(strings.Split(*names, ","), *program)
	if err != nil {
		log.Fatal(err)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	run := benchmark
	if *timeJobs {
		run = benchmarkJobs
	}
	if err := run(ctx, os.Stdout, flag.Arg(0), tools, *runs); err != nil {
		log.Fatal(err)
	}
}

func benchmark(ctx context.Context, out io.Writer, folder string, tools []tool, runs int) error {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	var files []file
	for _, entry := range entries {
		if entry.IsDir() || !strings.EqualFold(filepath.Ext(entry.Name()), ".pgn") {
			continue
		}
		f, err := measureFile(ctx, filepath.Join(folder, entry.Name()), tools, runs)
		if err != nil {
			return err
		}
		files = append(files, f)
	}
	if len(files) == 0 {
		return fmt.Errorf("%s has no .pgn files", folder)
	}
	_, err = io.WriteString(out, report(files))
	return err
}

func benchmarkJobs(ctx context.Context, out io.Writer, path string, tools []tool, runs int) error {
	var program string
	var codecs []string
	for _, t := range tools {
		if t.ours && t.label != engineLabel {
			program, codecs = t.program, append(codecs, t.label)
		}
	}
	if codecs == nil {
		return errors.New("-jobs needs turbo, fast or net among the tools")
	}
	t, err := measureJobs(ctx, path, program, codecs, runs)
	if err == nil {
		_, err = io.WriteString(out, t.markdown("Jobs, by CPU time on one thread"))
	}
	return err
}

// The files that a tool works on, in a folder of their own. The names are
// short because zpaq stores them.
const (
	original = "a"
	packed   = "a.zpaq" // the suffix matters only to zpaq
	restored = "b"
)

// A tool is a compressor at one setting.
type tool struct {
	label      string
	program    string
	compress   string // arguments, from original to packed
	decompress string // arguments, from packed to restored
	filter     bool   // the output goes to stdout instead
	ours       bool   // compress prints a JSON report
}

const (
	zstdLabel   = "zstd -19"
	zpaqLabel   = "zpaq -m5"
	engineLabel = "engine"
)

func toolNamed(name, ccompress string) (tool, error) {
	switch name {
	case "zstd":
		return tool{zstdLabel, name, "-19 --single-thread -c " + original, "-dc " + packed, true, false}, nil
	case "xz":
		return tool{"xz -9", name, "-9 -T1 -c " + original, "-T1 -dc " + packed, true, false}, nil
	case "zpaq":
		compress := fmt.Sprintf("add %s %s -m5 -t1", packed, original)
		decompress := fmt.Sprintf("extract %s %s -to %s -t1", packed, original, restored)
		return tool{zpaqLabel, name, compress, decompress, false, false}, nil
	case "turbo", "fast", "net", engineLabel:
		compress := fmt.Sprintf("-T1 --codec %s --no-keep-engine --json -o %s %s", name, packed, original)
		decompress := fmt.Sprintf("-T1 -d -o %s %s", restored, packed)
		return tool{name, ccompress, compress, decompress, false, true}, nil
	}
	return tool{}, fmt.Errorf("unknown tool %q", name)
}

func findTools(names []string, ccompress string) ([]tool, error) {
	var tools []tool
	for _, name := range names {
		t, err := toolNamed(name, ccompress)
		if err != nil {
			return nil, err
		}
		if t.program, err = exec.LookPath(t.program); err != nil {
			return nil, err
		}
		if t.program, err = filepath.Abs(t.program); err != nil {
			return nil, err
		}
		tools = append(tools, t)
	}
	return tools, nil
}
