package wekaecoc;

import weka.classifiers.Classifier;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Utils;

/** One column's two-class model. A column without training rows has none, and answers a half. */
final class Dichotomizer {
  final Classifier model;
  final Instances header;

  Dichotomizer(Classifier model, Instances header) {
    this.model = model;
    this.header = header;
  }

  /** The header under which to show these rows: string and relational values live in their own. */
  Instances headerFor(Instances data) {
    if (!data.checkForStringAttributes()
        && !data.checkForAttributeType(weka.core.Attribute.RELATIONAL)) {
      return header;
    }
    return Tables.header(data, header.classAttribute().value(0), header.classAttribute().value(1));
  }

  /** Both labels' probabilities. Never call it from two threads: many models keep state. */
  double[] distribution(Instance row, Instances shownAs) throws Exception {
    if (model == null) {
      return new double[] {0.5, 0.5};
    }
    double[] answer =
        model.distributionForInstance(Tables.relabel(row, shownAs, Utils.missingValue()));
    if (!Double.isFinite(answer[0] + answer[1])) {
      throw new ArithmeticException("its probabilities are not numbers");
    }
    return answer;
  }
}
