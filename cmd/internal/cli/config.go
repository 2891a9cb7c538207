package cli

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ncsrun/ncs/runtime"
)

func (a *app) configCommand() *cobra.Command {
	return a.scriptCommand(&cobra.Command{
		Use:   "config SCRIPT.lua",
		Short: "Show every setting in effect and where it came from",
		RunE: func(_ *cobra.Command, args []string) error {
			game, err := runtime.Open(a.interrupts.afterTick, a.silentOptions(args[0]))
			if err != nil {
				return err
			}
			defer game.Close()
			var rows [][]string
			for _, setting := range game.Settings() {
				value := setting.Value
				if quoted := strconv.Quote(value); value == "" || value != strings.TrimSpace(value) || quoted != `"`+value+`"` {
					value = quoted
				}
				rows = append(rows, []string{setting.Key, value, setting.Source})
			}
			return a.print("config file: " + cmp.Or(game.ConfigFile(), "none") + "\n\n" +
				a.console.Out.Table("lll", []string{"key", "value", "source"}, rows))
		},
	})
}
