package dev.lading.infer;

import java.util.regex.Pattern;

/** The words by which reports mark what is no record. Each is a sign, and none is proof alone. */
enum Wording {
  TOTAL(
      "(.+ (?=total)|sub-?)?(totals?|sum|summe|gesamt(summe|ergebnis)?|totaal|totale|suma"
          + "|total (général|general|geral))\\s*(:.*|\\(.*\\))?"),

  /** "Total sales", which "Total Recall" is spelled like. */
  TOTAL_OF("((grand |sub[- ]?)?totals?|sum of|summe|totaal|totale)[ _].+|gesamt\\p{L}+:?"),

  AVERAGE("(average|avg|mean|durchschnitt|mittelwert|moyenne|promedio)\\b.*"),
  COUNT("((row |record )?count|anzahl|rows|records)\\s*:?"),

  /** What is worked out from a total, or beside it. */
  AFTER_TOTAL(
      "(vat|gst|(sales )?tax(es)?|mwst|ust|tva|iva|btw|net(to)?|gross|brutto|discount|shipping"
          + "|(amount |balance )?(due|paid)|min(imum)?|max(imum)?|median|std ?dev)\\b\\P{L}*"),

  BALANCE(
      "((opening|closing|beginning|starting|ending|final|previous|new|available) balance"
          + "|balance (brought|carried) forward|(anfangs|end|schluss)saldo|kontostand"
          + "|(solde|saldo) (initial|inicial|final))\\b.*|(balance|saldo|solde)\\s*:?"),

  /** Names a figure that stands for many records. */
  AGGREGATE(
      "(.*[ _])?((sub)?totals?|sum|count|avg|average|mean|median|min|max|summe|anzahl)([ _].*)?"),

  /** Heads the facts about an export. */
  SUMMARY(
      "(.* )?(summary|overview|metrics?|measure|statistics?|kpi|parameter|setting|property|key|report)( .*)?"),

  /** Labels one of those facts. */
  DETAIL(
      "(.* )?(period|from|to|exported|generated|opening|closing|balance|rows|records|account|number"
          + "|code|branch|iban|bic|currency|invoice|po|terms|reference|version)( .*)?"),

  /** Stands in a record for a number or a date that it lacks. */
  PLACEHOLDER(
      "none|nil|unknown|missing|pending|open|tb[acd]|err(or)?|invalid|free|#\\S+[!?]|\\P{L}+"),

  TITLE("(.+ (report|statement|export|summary|overview|list)|report)\\b.*|.+(bericht|übersicht)"),

  /** Says when, by whom or on which page. "Created by" alone is a column's name. */
  STAMP(
      "(page|seite) \\d+( ?(of|von|/) ?\\d+)?|as (of|at) .*\\d.*"
          + "|(generated|printed|exported|prepared|created|run)"
          + "(( by| on| at| date)?: .+| (on |at )?.*\\d{4}.*)"
          + "|(generated|printed|exported|prepared) by .+"),

  USUAL_NAME(
      "(.*[ _])?(id|name|date|day|month|year|time|amount|amt|price|cost|qty|quantity|count|total"
          + "|value|sales|revenue|balance|number|code|type|status|category|description|city|town"
          + "|country|region|email|customer|product|item|datum|betrag|preis|menge|montant|nom)");

  private static final int LONGEST = 200;

  private final Pattern pattern;

  Wording(String words) {
    this.pattern = Pattern.compile("(?iu)" + words);
  }

  boolean isIn(String cell) {
    return cell.length() <= LONGEST && pattern.matcher(cell.strip()).matches();
  }
}
