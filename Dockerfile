FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
WORKDIR /opt/berth
COPY --from=build /source/package.json /source/LICENSE ./
COPY --from=build /source/node_modules node_modules
COPY --from=build /source/examples examples
COPY --from=build /source/dist dist
RUN chmod +x dist/berth.js && ln -s /opt/berth/dist/berth.js /usr/local/bin/berth \
  && install -d -o node -g node -m 700 /var/lib/berth

USER node
WORKDIR /var/lib/berth
ENV BERTH_HOST=0.0.0.0 BERTH_DATA_DIR=/var/lib/berth
VOLUME /var/lib/berth
EXPOSE 8480
# Connects only, so that it holds for HTTP and HTTPS alike. Berth listens once it is ready.
HEALTHCHECK --start-period=30s \
  CMD ["node", "-e", "net.connect(process.env.BERTH_PORT || 8480, '127.0.0.1', process.exit)"]
ENTRYPOINT ["berth"]
CMD ["serve"]
