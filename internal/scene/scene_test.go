package scene

import (
	"encoding/json"
	"image/color"
	"math"
	"slices"
	"strconv"
	"testing"
)

func TestEveryKeySurvivesJSON(t *testing.T) {
	for i, name := range keyNames {
		var keys, back Keys
		keys.Set(Key(i), true)
		text, _ := json.Marshal(keys)
		if err := json.Unmarshal(text, &back); err != nil || back != keys || string(text) != "["+strconv.Quote(name)+"]" {
			t.Errorf("%s became %s and then %v: %v", name, text, back, err)
		}
	}
}

func TestAPressLastsOneTick(t *testing.T) {
	var stage Stage
	stage.Next.Down.Set(3, true)
	stage.Next.Pressed.Set(3, true)
	for _, pressed := range []bool{true, false} {
		if stage.BeginTick(); !stage.Input.Down.Has(3) || stage.Input.Pressed.Has(3) != pressed {
			t.Errorf("got %+v, want pressed to be %v", stage.Input, pressed)
		}
	}
}

func TestParseColor(t *testing.T) {
	for text, want := range map[string]color.NRGBA{
		"#4af": {0x44, 0xaa, 0xff, 0xff}, "#4af8": {0x44, 0xaa, 0xff, 0x88}, "#010203": {1, 2, 3, 0xff},
		"#01020304": {1, 2, 3, 4}, "Red": {0xff, 0, 0, 0xff}, "": {}, "#": {}, "#12": {}, "#12345": {}, "#ggg": {}, "4af": {},
	} {
		if got, ok := ParseColor(text); got != want || ok != (want != color.NRGBA{}) {
			t.Errorf("%q gave %v, %v", text, got, ok)
		}
	}
}

func TestSeriesForgetsARewoundFuture(t *testing.T) {
	var series Series
	for _, point := range [][2]float64{{1, 10}, {2, 20}, {3, 30}, {2, 21}, {2, 22}, {3, math.NaN()}, {4, 40}} {
		series.Add(uint64(point[0]), point[1])
	}
	if !slices.Equal(series.Ticks, []uint64{1, 2, 4}) || !slices.Equal(series.Values, []float64{10, 22, 40}) {
		t.Errorf("got %+v", series)
	}
	if got := series.Until(3, 1); !slices.Equal(got.Values, []float64{22}) {
		t.Errorf("the last point up to tick 3 is %+v", got)
	}
}

func TestAChartIsBounded(t *testing.T) {
	var chart Chart
	for tick := range uint64(5 * MostPoints) {
		chart.Series("long").Add(tick, 1)
		chart.Series(strconv.FormatUint(tick, 10))
	}
	if points := len(chart.Series("long").Ticks); len(chart.All) != MostSeries || points < MostPoints || points > 2*MostPoints {
		t.Errorf("%d series, %d points", len(chart.All), points)
	}
}
