package inspector

import (
	"cmp"
	"crypto/rand"
	"crypto/subtle"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
)

// A gate keeps out all but those who have seen the printed address. The console
// runs Lua, so that includes other sites open in the same browser.
type gate struct {
	token, host, url string
	public           bool
}

const loopback = "127.0.0.1"

func (g *gate) listen(address string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(address)
	if _, notNumber := strconv.Atoi(address); notNumber == nil {
		port = address
	} else if err != nil {
		host = strings.Trim(address, "[]")
	}
	g.host = cmp.Or(host, loopback)
	listener, err := net.Listen("tcp", net.JoinHostPort(g.host, cmp.Or(port, "0")))
	if err != nil {
		return nil, err
	}
	bound, shown := listener.Addr().(*net.TCPAddr), g.host
	if bound.IP.IsUnspecified() {
		shown = loopback
	}
	g.token, g.public = rand.Text(), !bound.IP.IsLoopback()
	g.url = "http://" + net.JoinHostPort(shown, strconv.Itoa(bound.Port)) + "/?token=" + g.token
	return listener, nil
}

func (g *gate) protect(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		switch origin := r.Header.Get("Origin"); {
		case !g.knowsHost(r.Host):
			refuse(w, http.StatusForbidden, "the Host header is not an address of this inspector")
		case origin != "" && origin != "http://"+r.Host:
			refuse(w, http.StatusForbidden, "requests from other sites are refused")
		case subtle.ConstantTimeCompare([]byte(tokenOf(r)), []byte(g.token)) != 1:
			refuse(w, http.StatusUnauthorized, "the token is missing or wrong; use the address that this run printed")
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// knowsHost refuses names that a stranger's DNS could point here. The port is
// free to differ, as it does through a tunnel.
func (g *gate) knowsHost(authority string) bool {
	host := (&url.URL{Host: authority}).Hostname()
	if address, err := netip.ParseAddr(host); err == nil {
		return g.public || address.IsLoopback()
	}
	return strings.EqualFold(host, "localhost") || strings.EqualFold(host, g.host)
}

// tokenOf uses no cookie, which a browser would also send to every other port.
// The page's files carry the token in their path, so relative imports keep it.
func tokenOf(r *http.Request) string {
	if rest, isFile := strings.CutPrefix(r.URL.Path, filesPath); isFile {
		token, _, _ := strings.Cut(rest, "/")
		return token
	}
	if token, given := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); given {
		return token
	}
	return r.URL.Query().Get("token")
}
