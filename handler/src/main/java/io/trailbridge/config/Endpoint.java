package io.trailbridge.config;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Set;

/** Where one of Google's services answers. */
public record Endpoint(URI uri) {

  static Endpoint parse(String text) {
    String expectation = "must be an address such as https://bigquery-vpc.p.googleapis.com";
    try {
      URI uri = new URI((text.contains("://") ? text : "https://" + text).replaceFirst("/+$", ""));
      if (uri.getHost() == null
          || uri.getUserInfo() != null
          || uri.getPort() > 65535
          || !Set.of("http", "https").contains(uri.getScheme())) {
        throw new BadValue(expectation);
      }
      return new Endpoint(uri);
    } catch (URISyntaxException e) {
      throw new BadValue(expectation);
    }
  }

  public String host() {
    return uri.getHost();
  }

  public int port() {
    int usual = isPlaintext() ? 80 : 443;
    return uri.getPort() < 0 ? usual : uri.getPort();
  }

  public boolean isPlaintext() {
    return !"https".equalsIgnoreCase(uri.getScheme());
  }

  /** Whether what is sent here could be read on the network. */
  public boolean isExposed() {
    return isPlaintext() && !host().matches("(?i)localhost|127(\\.\\d{1,3}){3}|\\[::1]");
  }

  @Override
  public String toString() {
    return uri.toString();
  }
}
