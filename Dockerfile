# Node 24 is the newest long-term release on which the module roaring builds.
# The full image has the compiler that the native modules need where no prebuilt binary can be had.
FROM node:24-bookworm AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts && JOBS=max npm rebuild better-sqlite3 roaring
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:24-bookworm-slim
COPY --from=build /app/package.json /app/LICENSE /app/
COPY --from=build /app/node_modules /app/node_modules
COPY --from=build /app/dist /app/dist
RUN ln -s /app/dist/cli/main.js /usr/local/bin/daybit && install -d -o node -g node /data

USER node
# Without DAYBIT_DATABASE, the data is the SQLite file /data/daybit.db.
WORKDIR /data
VOLUME /data
ENV NODE_ENV=production DAYBIT_HOST=0.0.0.0 DAYBIT_PORT=8080
EXPOSE 8080
# `daybit worker` serves no HTTP, so run it with --no-healthcheck.
HEALTHCHECK --interval=10s --timeout=10s --start-period=30s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:' + process.env.DAYBIT_PORT + '/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["daybit"]
CMD ["serve"]
