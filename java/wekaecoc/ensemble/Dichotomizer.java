package wekaecoc.ensemble;

import weka.classifiers.Classifier;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Utils;
import wekaecoc.data.Tables;
import wekaecoc.j48.flat.FlatTree;

/** One column's two-class model. A column without training rows has none, and answers a half. */
final class Dichotomizer {
  final Classifier model;
  final Instances header;
  /** A faster form of the model, where that is a J48 or absent. Otherwise null. */
  final FlatTree tree;

  Dichotomizer(Classifier model, Instances header) throws Exception {
    this.model = model;
    this.header = header;
    tree = model == null ? FlatTree.UNDECIDED : FlatTree.of(model, header);
  }

  /** Whether the learner made its model, as it does unless rows are lacking. */
  boolean isLearned() {
    return model != null && !(model instanceof OneSide);
  }

  /** A copy, for asking a model that remembers what it is asked. */
  Dichotomizer copy() throws Exception {
    return model == null ? this : new Dichotomizer((Classifier) Serial.copy(model), header);
  }

  /** The same model for these rows, whose string and relational values live in their header. */
  Dichotomizer facing(Instances data) throws Exception {
    if (!data.checkForStringAttributes() && !data.checkForAttributeType(Attribute.RELATIONAL)) {
      return this;
    }
    Attribute labels = header.classAttribute();
    return new Dichotomizer(model, Tables.header(data, labels.value(0), labels.value(1)));
  }

  /** The row as the model sees it: without its class. */
  Instance masked(Instance row) {
    return Tables.relabel(row, header, Utils.missingValue());
  }

  /** Both labels' probabilities. Never call it from two threads: many models keep state. */
  double[] distribution(Instance row) throws Exception {
    if (tree != null) {
      double[] answer = new double[2];
      tree.answer(row, answer, 0);
      return answer;
    }
    double[] answer = model.distributionForInstance(masked(row));
    if (!Double.isFinite(answer[0] + answer[1])) {
      throw new ArithmeticException("its probabilities are not numbers");
    }
    return answer;
  }
}
