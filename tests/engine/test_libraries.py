"""What students ordinarily do with the course's libraries works in a sandbox."""

import json

from support import check, scores

HEAD = """
import numpy as np, pandas as pd, matplotlib.pyplot as plt
import scipy.fft, scipy.io, scipy.optimize, scipy.spatial, scipy.sparse.linalg
from sklearn import cluster, datasets, decomposition, ensemble, linear_model, manifold, mixture
from sklearn import model_selection, neighbors, neural_network, svm
from sklearn.feature_extraction import text
import concurrent.futures, getpass, gzip, joblib, logging, multiprocessing, pathlib, platform
import shelve, sqlite3, tempfile, uuid, zoneinfo
X, y = np.random.rand(40, 20), np.arange(40) % 2
"""
USES = {
    "k_means": "cluster.KMeans(2, n_init=1).fit(X), cluster.MiniBatchKMeans(2).fit(X)",
    "mixture": "mixture.GaussianMixture(2).fit(X)",
    "t_sne": "manifold.TSNE(perplexity=3, max_iter=250).fit(X), decomposition.PCA(2).fit(X)",
    "neighbours": "neighbors.KNeighborsClassifier(n_jobs=-1).fit(X, y).predict(X)",
    "forest": "ensemble.RandomForestClassifier(3, n_jobs=-1).fit(X, y).predict(X)",
    "boosting": "ensemble.HistGradientBoostingClassifier(max_iter=2).fit(X, y)",
    "search": "model_selection.GridSearchCV(svm.SVC(), {'C': [1, 2]}, n_jobs=-1).fit(X, y)",
    "linear": "linear_model.LogisticRegression().fit(X, y)",
    "network": "neural_network.MLPClassifier(2, max_iter=2).fit(X, y)",
    "toy_data": "datasets.load_iris(), datasets.load_digits()",
    "words": "text.TfidfVectorizer(stop_words='english').fit(['a cat sat'])",
    "saved_model": "joblib.load(joblib.dump(X, 'model.gz')[0]), np.savez('a', X)",
    "cache": "joblib.Memory('cache', verbose=0).cache(np.square)(X)",
    "science": "scipy.fft.fft(X, workers=-1), scipy.spatial.KDTree(X).query(X, workers=-1)",
    "solvers": "scipy.optimize.linprog([1]), scipy.sparse.linalg.svds(X, 2)",
    "matlab": "scipy.io.savemat('a.mat', {'X': X}), scipy.io.loadmat('a.mat')",
    "tables": "pd.DataFrame(X).to_csv('a.csv.gz'), pd.read_csv('a.csv.gz').eval('1 + 1')",
    "dates": "pd.date_range('2027', periods=2, tz='Europe/London'), zoneinfo.ZoneInfo('UTC')",
    "figures": "plt.imshow(X), plt.title('$x^2$'), plt.savefig('a.pdf'), plt.savefig('a.png')",
    "pool": "multiprocessing.Pool(2).map(abs, [1, -2])",
    "executor": "list(concurrent.futures.ProcessPoolExecutor().map(abs, [1, -2]))",
    "databases": "sqlite3.connect('a.db').execute('CREATE TABLE a (b)'), shelve.open('s').close()",
    "host": "platform.platform(), uuid.uuid4(), pathlib.Path.home(), getpass.getuser()",
    "files": "tempfile.NamedTemporaryFile(), logging.basicConfig(filename='log')",
}


def test_ordinary_uses_of_libraries_work_under_confinement(course):
    checks = {name: {"points": 1, "same_as_reference": f"use_{name}()"} for name in USES}
    rubric = json.dumps({"submit": "work.py", "total": len(USES), "checks": checks})
    reference = "".join(f"def use_{name}(): return 1\n" for name in USES)
    work = "".join(f"def use_{name}():\n    {use}\n    return 1\n" for name, use in USES.items())
    grade = course({"specs/a.yaml": rubric, "reference/a/work.py": reference})
    result = grade({"work.py": HEAD + work})
    lost = {
        name: check(result, name).feedback for name, mark in scores(result).items() if mark != 1
    }
    assert not lost and not result.notes, (lost, result.notes)
