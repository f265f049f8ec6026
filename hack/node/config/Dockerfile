# What other clusters pull from a registry.
FROM scratch AS pause
COPY catatonit /pause
ENTRYPOINT ["/pause", "-P"]

FROM scratch AS coredns
COPY coredns /
ENTRYPOINT ["/coredns"]

FROM scratch AS base
COPY root /
ENV PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
