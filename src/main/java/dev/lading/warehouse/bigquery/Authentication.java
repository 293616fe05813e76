package dev.lading.warehouse.bigquery;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.auth.oauth2.AccessToken;
import com.google.auth.oauth2.ExternalAccountCredentials;
import com.google.auth.oauth2.GoogleCredentials;
import com.google.auth.oauth2.ServiceAccountCredentials;
import com.google.auth.oauth2.UserCredentials;
import dev.lading.error.LadingException;
import dev.lading.warehouse.Opening;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;

/** The credentials that a connection's {@code authType} names. */
final class Authentication {
  private static final String SCOPE = "https://www.googleapis.com/auth/cloud-platform";

  private Authentication() {}

  static GoogleCredentials of(Opening opening) {
    String type =
        opening.option(Opening.ACCESS_TOKEN).isPresent()
            ? "ACCESS_TOKEN"
            : opening.option("authType").orElse("APPLICATION_DEFAULT");
    try {
      GoogleCredentials credentials =
          switch (type) {
            case "APPLICATION_DEFAULT" -> GoogleCredentials.getApplicationDefault();
            case "SERVICE_ACCOUNT_JSON_KEYFILE" ->
                key(Files.readAllBytes(Path.of(opening.required("jsonKeyfile"))));
            case "SERVICE_ACCOUNT_JSON_KEY_BASE64" ->
                key(Base64.getMimeDecoder().decode(opening.required("jsonKeyBase64")));
            case "USER_CREDENTIALS" ->
                UserCredentials.newBuilder()
                    .setClientId(opening.required("clientId"))
                    .setClientSecret(opening.required("clientSecret"))
                    .setRefreshToken(opening.required("refreshToken"))
                    .setTokenServerUri(
                        opening.option("tokenEndpoint").map(URI::create).orElse(null))
                    .build();
            case "ACCESS_TOKEN" ->
                GoogleCredentials.create(
                    new AccessToken(
                        opening.required(Opening.ACCESS_TOKEN, "gcpAccessToken"), null));
            default ->
                throw LadingException.configuration(
                    ("Connection %s: authType must be APPLICATION_DEFAULT, SERVICE_ACCOUNT_JSON_KEYFILE,"
                            + " SERVICE_ACCOUNT_JSON_KEY_BASE64, USER_CREDENTIALS or ACCESS_TOKEN.")
                        .formatted(opening.connection().name()));
          };
      return credentials.createScoped(
          opening.option("authScopes").orElse(SCOPE).split("\\s*,\\s*"));
    } catch (IOException | IllegalArgumentException e) {
      // A parser's message may quote the key.
      throw LadingException.configuration(
          "Connection %s has no usable credentials for authType %s. Check its key, or the pod's workload identity."
              .formatted(opening.connection().name(), type));
    }
  }

  /** A service account's key, or the settings of workload identity federation. */
  private static GoogleCredentials key(byte[] json) throws IOException {
    InputStream content = new ByteArrayInputStream(json);
    return new ObjectMapper().readTree(json).path("type").asText().equals("external_account")
        ? ExternalAccountCredentials.fromStream(content)
        : ServiceAccountCredentials.fromStream(content);
  }
}
