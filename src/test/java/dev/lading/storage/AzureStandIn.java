package dev.lading.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.format.DateTimeFormatter.RFC_1123_DATE_TIME;
import static org.apache.commons.text.StringEscapeUtils.escapeXml10;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * The part of Azure's Blob API that Lading uses, with its conditions. As an account with a
 * hierarchical namespace does, it shows folders as empty blobs.
 */
public final class AzureStandIn extends StandIn {
  private static final String XML = "application/xml";

  private final Map<String, byte[]> blocks = new ConcurrentHashMap<>();

  @Override
  public Map<String, String> environment() {
    return Map.of(
        "AZURE_STORAGE_CONNECTION_STRING",
        "DefaultEndpointsProtocol=http;AccountName=shop;AccountKey=a2V5;BlobEndpoint=%s/shop"
            .formatted(endpoint()));
  }

  @Override
  public String createBucket(String name) {
    addBucket(name);
    return "abfss://" + name + "@shop.dfs.core.windows.net";
  }

  @Override
  void serve(HttpExchange exchange, Map<String, String> query, byte[] body) throws IOException {
    // /ACCOUNT/CONTAINER[/KEY]
    String[] path = exchange.getRequestURI().getRawPath().split("/", 4);
    String key = path.length > 3 ? decodePath(path[3]) : "";
    Kind kind =
        switch (exchange.getRequestMethod()) {
          case "DELETE" -> Kind.DELETE;
          case "PUT" -> Kind.WRITE;
          case "HEAD" -> Kind.FIND;
          default -> key.isEmpty() ? Kind.LIST : Kind.READ;
        };
    NavigableMap<String, Blob> blobs = enter(kind, path[2], key);
    Headers asked = exchange.getRequestHeaders();
    switch (kind) {
      case LIST -> send(exchange, 200, XML, list(blobs, query));
      case FIND -> {
        boolean folder = String.valueOf(blobs.ceilingKey(key + "/")).startsWith(key + "/");
        Blob blob = describe(exchange, folder ? newBlob(new byte[0]) : existing(blobs.get(key)));
        exchange.getResponseHeaders().set("x-ms-meta-hdi_isfolder", "" + folder);
        exchange.getResponseHeaders().set("Content-Length", "" + blob.bytes().length);
        send(exchange, 200, XML, "");
      }
      case READ ->
          sendRange(
              exchange,
              describe(exchange, matching(existing(blobs.get(key)), asked)),
              asked.getFirst("x-ms-range"));
      case WRITE, COPY -> {
        String part = query.getOrDefault("comp", "");
        if (part.equals("block")) {
          blocks.put(query.get("blockid"), body);
        } else {
          byte[] bytes = part.equals("blocklist") ? joined(new String(body, UTF_8)) : body;
          synchronized (this) {
            matching(blobs.get(key), asked);
            blobs.put(key, describe(exchange, newBlob(bytes)));
          }
        }
        exchange.getResponseHeaders().set("x-ms-request-server-encrypted", "true");
        send(exchange, 201, XML, "");
      }
      case DELETE -> {
        synchronized (this) {
          blobs.remove(key, matching(existing(blobs.get(key)), asked));
        }
        send(exchange, 202, XML, "");
      }
    }
  }

  @Override
  void refuse(HttpExchange exchange, int status) throws IOException {
    exchange.getResponseHeaders().set("x-ms-error-code", "Refused");
    boolean head = exchange.getRequestMethod().equals("HEAD");
    send(exchange, status, XML, head ? "" : "<Error><Code>Refused</Code></Error>");
  }

  private byte[] joined(String blockList) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Pattern.compile("<Latest>([^<]+)")
        .matcher(blockList)
        .results()
        .forEach(id -> bytes.writeBytes(blocks.get(id.group(1))));
    return bytes.toByteArray();
  }

  private static Blob matching(Blob blob, Headers asked) {
    if (blob != null && asked.containsKey("If-None-Match")) {
      throw new Refusal(409);
    }
    String tag = asked.getFirst("If-Match");
    if (tag != null && (blob == null || !tag.replace("\"", "").equals(tag(blob)))) {
      throw new Refusal(412);
    }
    return blob;
  }

  private static Blob describe(HttpExchange exchange, Blob blob) {
    exchange.getResponseHeaders().set("ETag", '"' + tag(blob) + '"');
    exchange.getResponseHeaders().set("Last-Modified", time(blob));
    exchange.getResponseHeaders().set("x-ms-blob-type", "BlockBlob");
    return blob;
  }

  private String list(NavigableMap<String, Blob> blobs, Map<String, String> query) {
    String prefix = query.getOrDefault("prefix", "");
    boolean flat = !query.containsKey("delimiter");
    Page page = page(blobs, prefix, flat, query.get("marker"));
    StringBuilder xml = new StringBuilder("<EnumerationResults><Blobs>");
    page.entries()
        .forEach(
            (key, blob) -> {
              if (flat && key.lastIndexOf('/') > prefix.length()) {
                xml.append(
                    item(key.substring(0, key.lastIndexOf('/')), newBlob(new byte[0]), true));
              }
              xml.append(
                  blob == null
                      ? "<BlobPrefix><Name>" + escapeXml10(key) + "</Name></BlobPrefix>"
                      : item(key, blob, false));
            });
    String next = page.next() == null ? "" : escapeXml10(page.next());
    return xml + "</Blobs><NextMarker>" + next + "</NextMarker></EnumerationResults>";
  }

  private static String item(String key, Blob blob, boolean folder) {
    return """
        <Blob><Name>%s</Name><Properties><Last-Modified>%s</Last-Modified><Etag>%s</Etag>\
        <Content-Length>%s</Content-Length></Properties>\
        <Metadata><hdi_isfolder>%s</hdi_isfolder></Metadata></Blob>"""
        .formatted(escapeXml10(key), time(blob), tag(blob), blob.bytes().length, folder);
  }

  private static String tag(Blob blob) {
    return "0x" + blob.generation();
  }

  private static String time(Blob blob) {
    return RFC_1123_DATE_TIME
        .format(blob.created().atOffset(ZoneOffset.UTC))
        .replaceFirst(", (\\d) ", ", 0$1 ");
  }
}
