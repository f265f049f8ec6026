//go:build cgo

package main

import (
	"io"
	"net"
	"net/http"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/portforward"
	"k8s.io/streaming/pkg/httpstream"
	"k8s.io/streaming/pkg/httpstream/spdy"
)

// kubelet answers the API server's requests for port-forwarding, for pods whose ports are on loopback.
type kubelet struct {
	// cutAfter, unless 0, ends each tunnel once it has carried so many bytes one way; cuts counts those.
	cutAfter, cuts atomic.Int64
}

func (k *kubelet) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if _, err := httpstream.Handshake(r, w, []string{portforward.PortForwardProtocolV1Name}); err != nil {
		return
	}
	// Like the real one, it forwards only once it has the stream for errors too.
	streams := make(chan httpstream.Stream, 2)
	tunnel := spdy.NewResponseUpgrader().UpgradeResponse(w, r, func(stream httpstream.Stream, replied <-chan struct{}) error {
		go func() {
			<-replied
			streams <- stream
		}()
		return nil
	})
	if tunnel == nil {
		return
	}
	defer tunnel.Close()
	byType := map[string]httpstream.Stream{}
	for len(byType) < 2 {
		select {
		case stream := <-streams:
			byType[stream.Headers().Get(corev1.StreamType)] = stream
		case <-tunnel.CloseChan():
			return
		}
	}
	data := byType[corev1.StreamTypeData]
	pod, err := net.Dial("tcp", net.JoinHostPort("127.0.0.1", data.Headers().Get(corev1.PortHeader)))
	if err != nil {
		_, _ = io.WriteString(byType[corev1.StreamTypeError], err.Error())
		<-tunnel.CloseChan()
		return
	}
	defer pod.Close()
	ended := make(chan struct{}, 2)
	go k.carry(pod, data, ended)
	go k.carry(data, pod, ended)
	<-ended
}

func (k *kubelet) carry(to io.Writer, from io.Reader, ended chan<- struct{}) {
	if limit := k.cutAfter.Load(); limit == 0 {
		_, _ = io.Copy(to, from)
	} else if _, err := io.CopyN(to, from, limit); err == nil {
		k.cuts.Add(1)
	}
	ended <- struct{}{}
}
