package runtime_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	goruntime "runtime"
	"testing"
	"time"
	"unsafe"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/runtime"
)

// BenchmarkSnapshot times saving and loading 10M entities against writing their
// raw columns to a file. A save syncs, so the raw write is timed both with and
// without a sync; each is reported as a ratio. The noise world is six columns of
// random floats, which cannot be compressed.
func BenchmarkSnapshot(b *testing.B) {
	for _, world := range []struct{ name, script, param string }{
		{"rts", "../scripts/rts.lua", "units=10M"}, {"noise", "../scripts/bench/steer.lua", "n=10M"},
	} {
		b.Run(world.name, func(b *testing.B) {
			options := runtime.Options{Script: world.script, Params: []string{world.param}, Stdout: io.Discard}
			game := advance(b, open(b, options), 3)
			path := filepath.Join(b.TempDir(), "world")
			var unsynced, sync, save, load time.Duration
			var rawSize, size int64
			for b.Loop() {
				raw, err := os.Create(path)
				must(b, err)
				unsynced += timed(b, func() (err error) {
					rawSize, err = writeColumns(raw, game.World())
					return err
				})
				sync += timed(b, raw.Sync)
				must(b, errors.Join(raw.Close(), os.Remove(path)))

				save += timed(b, func() error { return game.SaveFile(path) })
				file, err := os.Open(path)
				must(b, err)
				goruntime.GC()
				load += timed(b, func() error {
					options.Snapshot = file
					loaded, err := runtime.Open(b.Context(), options)
					if err == nil {
						loaded.Close()
					}
					return err
				})
				size, err = file.Seek(0, io.SeekEnd)
				must(b, errors.Join(err, file.Close(), os.Remove(path)))
			}
			for unit, total := range map[string]time.Duration{"raw-ms": unsynced + sync, "unsynced-ms": unsynced, "save-ms": save, "load-ms": load} {
				b.ReportMetric(total.Seconds()*1000/float64(b.N), unit)
			}
			for name, total := range map[string]time.Duration{"save": save, "load": load} {
				b.ReportMetric(float64(total)/float64(unsynced+sync), name+"/raw")
				b.ReportMetric(float64(total)/float64(unsynced), name+"/unsynced")
			}
			b.ReportMetric(float64(rawSize)/1e6, "raw-MB")
			b.ReportMetric(float64(size)/1e6, "file-MB")
			b.ReportMetric(0, "ns/op")
		})
	}
}

func timed(b *testing.B, work func() error) time.Duration {
	b.Helper()
	began := time.Now()
	must(b, work())
	return time.Since(began)
}

// writeColumns writes each column of fixed-size values with one call, and nothing else.
func writeColumns(out io.Writer, world *ecs.World) (total int64, err error) {
	for _, component := range world.Components() {
		for _, store := range component.Stores() {
			for number, field := range component.Fields() {
				var column []byte
				switch field.Kind {
				case ecs.Float64:
					column = memoryOf[float64](store, number)
				case ecs.Float32:
					column = memoryOf[float32](store, number)
				case ecs.Int32:
					column = memoryOf[int32](store, number)
				case ecs.Ref:
					column = memoryOf[ecs.Entity](store, number)
				case ecs.Bool:
					column = memoryOf[bool](store, number)
				case ecs.Uint8, ecs.Enum:
					column = memoryOf[uint8](store, number)
				default:
					continue
				}
				if _, err := out.Write(column); err != nil {
					return 0, err
				}
				total += int64(len(column))
			}
		}
	}
	return total, nil
}

// memoryOf views exactly the bytes of a column whose elements hold no pointers.
func memoryOf[T float64 | float32 | int32 | uint8 | bool | ecs.Entity](store *ecs.Store, field int) []byte {
	var element T
	column := ecs.Column[T](store, field)
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(column))), len(column)*int(unsafe.Sizeof(element)))
}
