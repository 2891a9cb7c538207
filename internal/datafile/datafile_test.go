package datafile

import (
	"strings"
	"testing"

	"github.com/ncsrun/ncs/internal/plain"
)

func parsed(t *testing.T, name, text string) string {
	t.Helper()
	warnings := ""
	value, err := Parse(name, []byte(text), func(warning string) { warnings += warning })
	if err != nil {
		return err.Error()
	}
	return warnings + string(plain.AppendJSON(nil, value))
}

func TestEveryWayOfSavingGivesTheSameData(t *testing.T) {
	const want = `[{"air":true,"cost":1200,"name":"arrow, \"long\"","range":4.5},{"air":false,"cost":-3,"name":"mine"}]`
	for name, text := range map[string]string{
		"clean.csv":    "name,cost,range,air\n\"arrow, \"\"long\"\"\",1200,4.5,true\nmine,-3,,false\n",
		"typed.csv":    " name , cost,range ,air,\n\n\"arrow, \"\"long\"\"\", 1.2e3, 4.50 , True\nmine,-3, ,false",
		"excel.CSV":    "\ufeffTowers, second draft;;;;\r\n;;;;\r\n;name;cost;range;air\r\n;\"arrow, \"\"long\"\"\";1.200;4,5;TRUE\r\n;;;;\r\n;mine;-3;;FALSE\r\n",
		"titles.csv":   "Towers\nExported,today\nname,cost,range,air\n\"arrow, \"\"long\"\"\",\"1,200\",4.5,true\nmine,-3,,false\n",
		"declared.csv": "sep=|\nname|cost|range|air\narrow, \"long\"|1200|4.5|true\nmine|-3||false\n",
		"tabs.tsv":     "name\tcost\trange\tair\narrow, \"long\"\t1200\t4,5\ttrue\nmine\t-3\t\tfalse\n",
		"data.json":    `[{"name": "arrow, \"long\"", "cost": 1200, "range": 4.5, "air": true}, {"name": "mine", "cost": -3, "range": null, "air": false}]`,
		"data.yaml":    "- &first {name: 'arrow, \"long\"', cost: 1200, range: 4.5, air: true}\n- {<<: *first, name: mine, cost: -3, range: ~, air: false}\n",
	} {
		if got := parsed(t, name, text); got != want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestTypesAndCorners(t *testing.T) {
	for _, c := range [][3]string{
		{"a.csv", "id,note\n1,2\nx,true\n", `[{"id":"1","note":"2"},{"id":"x","note":"true"}]`},
		{"a.csv", "name\nbig orc\n\nelf\n", `[{"name":"big orc"},{"name":"elf"}]`},
		{"a.csv", "name,tags\na,x;y\nb,z;w\n", `[{"name":"a","tags":"x;y"},{"name":"b","tags":"z;w"}]`},
		{"a.csv", "a;b\n1,250;nan\n", `[{"a":1.25,"b":"nan"}]`},
		{"a.csv", "a,b\n1.250,0x10\n", `[{"a":1.25,"b":"0x10"}]`},
		{"a.tsv", "a;b\n1;x\n", `[{"a":1,"b":"x"}]`}, {"a.tsv", "say\nyes, sir\n", `[{"say":"yes, sir"}]`},
		{"a.csv", "a,b\n", `{}`}, {"a.csv", "", `{}`}, {"a.yml", "# nothing\n", `{}`},
		{"a.yaml", "1: 2020-01-02\n2: no\n", `["2020-01-02","no"]`},
	} {
		if got := parsed(t, c[0], c[1]); got != c[2] {
			t.Errorf("%q: got %s, want %s", c[1], got, c[2])
		}
	}
}

func TestWhatIsAmbiguousOrWrongNamesItsLine(t *testing.T) {
	for _, c := range [][3]string{
		{"a.csv", "a;b\n1;2\n1.250;3\n", `a.csv:3: the "." in 1.250 could mark decimals or thousands`},
		{"a.csv", "a,b\n\"1,250\",3\n", `a.csv:2: the "," in 1,250 could mark decimals or thousands`},
		{"a.csv", "a;b\n1,5;2\n3;4.5\n", "a.csv:3: 1,5 on line 2 has a decimal comma, but 4.5 on line 3"},
		{"a.csv", "a,b\n\"3,4\",x\n", `a.csv:2: "3,4" could be one number or two`},
		{"a.csv", "a,b\nx,1,5\ny,2\n", `a.csv:2: "5" is in column 3, which the header on line 1 does not name`},
		{"a.csv", "cost\n1,5\n2,5\n", "a.csv:1: this is either a title, or a header"},
		{"a.csv", "a,b,a\n1,2,3\n", `a.csv:1: columns 1 and 3 are both named "a"`},
		{"a.csv", "a,b\n1,2\na,b\n", "a.csv:3: this repeats the header"},
		{"a.csv", "a,b;c\n1,2;3\n", "a.csv:1: either"},
		{"a.csv", "a,b\n1,2\n\"x,3\n4,5\n", `a.csv:3: extraneous or missing "`},
		{"a.csv", "a,b\ncaf\xe9,1\n", "a.csv:2: this is not UTF-8"},
		{"a.json", "{\n\"a\": 1,\n}", "a.json:3: invalid character '}'"},
		{"a.yaml", "a: 1\na: 2\n", "line 2"}, {"a.yaml", "a: 1\n---\nb: 2\n", "a.yaml:2: a second document"},
		{"a.csv", "a,b\nx,1\ny,#DIV/0!\nz,3\n", `a.csv:3: "#DIV/0!" is not a number, so all of the column "b" is read as text`},
		{"a.xlsx", "", "save as CSV"},
	} {
		if got := parsed(t, c[0], c[1]); !strings.Contains(got, c[2]) {
			t.Errorf("%q: got %s, want %s", c[1], got, c[2])
		}
	}
}
