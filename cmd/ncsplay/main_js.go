package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"syscall/js"

	"github.com/ncsrun/ncs/cmd/internal/play"
	"github.com/ncsrun/ncs/runtime"
)

// main is that of a web page, which has fetched the game and shows how it ended.
func main() {
	page := js.Global().Get("ncsplay")
	archive := make([]byte, page.Get("game").Length())
	js.CopyBytesToGo(archive, page.Get("game"))
	if err := playBundle(play.ReadBundle(bytes.NewReader(archive), int64(len(archive)))); err != nil {
		page.Set("ended", runtime.Describe(err))
	}
}

func playBundle(bundle *play.Bundle) error {
	if bundle == nil {
		return errors.New(play.WebBundle + " is damaged")
	}
	game, err := runtime.Open(context.Background(), bundle.Options(runtime.Options{Saves: bundle.Name}))
	if err != nil {
		return err
	}
	defer game.Close()
	err = show(play.Session{
		Game: game, Title: bundle.Name, Paced: true, Interrupted: context.Background(),
		Warn: func(text string) { fmt.Fprintln(os.Stderr, "warning:", text) },
		Run: func(ctx context.Context, afterTick, _ func()) error {
			return game.Run(ctx, runtime.Loop{Fast: true, AfterTick: func() error { afterTick(); return nil }})
		},
	})
	if err != nil {
		return err
	}
	return game.Shutdown()
}
