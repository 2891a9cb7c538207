package inspector_test

import (
	"context"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ncsrun/ncs/runtime"
)

// BenchmarkOpenInspector runs rts.lua at 10M flat out, by turns without an
// inspector and with one that is asked as often as its page would ask. One
// iteration is 100 ticks of each. The browser's own work is not in it.
func BenchmarkOpenInspector(b *testing.B) {
	const ticks = 100
	options := runtime.Options{Script: "../../../scripts/rts.lua", Params: []string{"units=10M"}}
	alone, watched := open(b, options), open(b, options).inspect(256e6)
	play := func(s *session, ticks uint64) time.Duration {
		began := time.Now()
		s.must(s.game.Run(b.Context(), runtime.Loop{Ticks: ticks, Fast: true}))
		return time.Since(began)
	}
	// Past the tick in which the wall goes up, the load is steady.
	play(alone, 320)
	play(watched, 320)
	for _, view := range [][2]string{{"whole map", "left=0&top=0&right=48&bottom=30"}, {"zoomed in", "left=20&top=16&right=21&bottom=17"}} {
		b.Run(view[0], func(b *testing.B) {
			var without, with time.Duration
			var pictures, others atomic.Int64
			for b.Loop() {
				without += play(alone, ticks)
				ctx, cancel := context.WithCancel(b.Context())
				var clients sync.WaitGroup
				clients.Go(func() { watched.poll(ctx, "display?"+view[1], 15*time.Millisecond, &pictures) })
				for name, interval := range map[string]time.Duration{"state?": 100, "systems?": 300, "plots?": 300, "log?": 250} {
					clients.Go(func() { watched.poll(ctx, name, interval*time.Millisecond, &others) })
				}
				with += play(watched, ticks)
				cancel()
				clients.Wait()
			}
			if pictures.Load() == 0 || others.Load() == 0 {
				b.Fatal("the inspector did not answer")
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(without.Seconds()*1e3/float64(b.N*ticks), "ms/tick-alone")
			b.ReportMetric(with.Seconds()*1e3/float64(b.N*ticks), "ms/tick-watched")
			b.ReportMetric(100*(with.Seconds()/without.Seconds()-1), "%added")
			b.ReportMetric(float64(pictures.Load())/with.Seconds(), "pictures/s")
		})
	}
}

func (s *session) poll(ctx context.Context, name string, interval time.Duration, answers *atomic.Int64) {
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, s.origin+"/api/"+name+"&token="+s.token, nil)
	for ctx.Err() == nil {
		next := time.After(interval)
		if response, err := http.DefaultClient.Do(request); err == nil {
			if _, err := io.Copy(io.Discard, response.Body); err == nil && response.StatusCode == http.StatusOK {
				answers.Add(1)
			}
			response.Body.Close()
		}
		select {
		case <-next:
		case <-ctx.Done():
		}
	}
}
